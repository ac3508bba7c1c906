import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startServer } from '../../../scripts/server.mjs'
import { FolderLedger } from '../../../src/cli/usage/folder-ledger'
import { folderWith, toonEdge } from '../../support/command'
import { DAY_MS, event, part } from '../../support/usage'

const usage = (args, env = {}) => toonEdge(['usage', ...args], { env })
const cellsOf = (table) =>
  table
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {2,}/))

function record(folder, ...events) {
  const ledger = new FolderLedger(folder)
  for (const each of events) {
    ledger.record(each)
    ledger.flush()
  }
}

test('the table sums several wrappers, and keeps shadow apart', () => {
  const folder = folderWith()
  record(folder, event(), event())
  record(folder, event({ mode: 'shadow' }))
  expect(cellsOf(usage(['--data', folder]).stdout)).toEqual([
    [
      'tool',
      'requests',
      'results',
      'tokens before',
      'saved',
      'saved first',
      'would save',
      'would save first',
    ],
    ['search', '3', '3', '300', '80', '80', '40', '40'],
    ['total', '3', '3', '300', '80', '80', '40', '40'],
  ])
})

test('files are kept for 90 days, and --since picks among them', () => {
  const folder = folderWith()
  record(folder, ...[92, 30, 0].map((days) => event({ at: Date.now() - days * DAY_MS })))
  const requestsSince = (since) =>
    JSON.parse(usage(['--data', folder, '--json', '--since', since]).stdout).total.requests
  expect(readdirSync(join(folder, 'usage'))).toHaveLength(2)
  expect(['7d', '31d'].map(requestsSince)).toEqual([1, 2])
})

test('a damaged file is named, and a name cannot steer the terminal', () => {
  const folder = folderWith()
  record(folder, event())
  const [damaged] = readdirSync(join(folder, 'usage'))
  writeFileSync(join(folder, 'usage', damaged), '[{}]')
  record(folder, event({ parts: [part({ tool: 'a\u001b[2J\nb' })] }))
  const { stdout, stderr } = usage(['--data', folder])
  expect(stderr).toContain(damaged)
  expect(stdout).not.toContain('\u001b')
  expect(cellsOf(stdout)).toHaveLength(3)
})

test('a folder that cannot be written does not stop the wrapper', () => {
  expect(() => record(folderWith({ usage: 'a file' }), event())).not.toThrow()
})

test.each([[['--by', 'colour']], [['--url', 'nowhere']], [['--url', 'x', '--data', 'y']]])(
  '%j is a wrong call',
  (args) => expect(usage(args).status).toBe(2),
)

test("it reads a server's ledger, and passes on a refusal", async () => {
  const { url, key, stop } = await startServer()
  onTestFinished(() => stop())
  await (await fetch(`${url}/v1/encode`, { method: 'POST', body: '[1]' })).text()
  const { stdout } = usage(['--by', 'route'], { TOON_EDGE_URL: url, TOON_EDGE_KEY: key })
  expect(cellsOf(stdout)[1].slice(0, 2)).toEqual(['/v1/encode', '1'])
  const refused = usage(['--url', url], { TOON_EDGE_KEY: 'tek_wrong' })
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('401') })
})
