import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folderWith, toonEdge } from '../../support/command'

const FILES = {
  'schema.json': '{"properties":{"zip":{"type":"string"}},"additionalProperties":{"minimum":1}}',
  'broken.json': '{"type":"text"}',
  'bare.toon': 'zip: 75001\n',
  'low.toon': 'a: 0\nb: 0\n',
}
const run = (line, cwd = folderWith(FILES)) => toonEdge(line.split(' '), { cwd })

test('validate reports a breach, and --fix adds quotes', () => {
  const cwd = folderWith(FILES)
  expect(run('validate bare.toon --schema schema.json', cwd)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('bare.toon:1:6: error[schema]'),
  })
  expect(run('validate bare.toon --schema schema.json --fix', cwd).status).toBe(0)
  expect(readFileSync(join(cwd, 'bare.toon'), 'utf8')).toBe('zip: "75001"\n')
})

test('decode follows the schema, or lists every breach', () => {
  expect(run('decode bare.toon --schema schema.json').stdout).toBe('{"zip":"75001"}\n')
  expect(run('decode low.toon --schema schema.json')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/low.toon:1:4: "a".*\n.*low.toon:2:4: "b"/),
  })
})

test('a broken schema is a wrong call', () => {
  expect(run('validate bare.toon --schema broken.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('broken.json: In the schema, "/type"'),
  })
})
