import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { compress, decode, encode, Problem, repair, validate } from '../../dist/index.js'
import { root } from '../../scripts/project.mjs'

function problemOf(work) {
  try {
    work()
  } catch (error) {
    expect(error).toBeInstanceOf(Problem)
    return error
  }
  throw new Error('Nothing was refused.')
}

test.each([
  [{ users: [{ id: 1, name: 'Ada' }] }],
  [{}],
  [[]],
  [''],
  ['{"a":1}'],
  [null],
  [[2n ** 64n, -(2n ** 53n), 12345678901234567000n, Number.MAX_SAFE_INTEGER, 1e300, 0.1]],
  [JSON.parse('{"__proto__":{"a":1}}')],
])('decode undoes encode for %o', (value) => {
  expect(decode(encode(value))).toEqual(value)
})

test('both take the options of the routes', () => {
  expect(encode('id,name\n1,Ada\n', { from: 'csv', fields: ['name'] })).toBe('[1]{name}:\n  Ada')
  expect(decode('[2]{id}:\n  1\n  2', { where: { id: 'gt.1' } })).toEqual([{ id: 2 }])
  const rows = Array.from({ length: 40 }, (_, id) => ({ id, state: 'waiting for a review' }))
  const packed = encode(rows, { pack: 'max' })
  expect(packed).toContain('_packed')
  expect(decode(packed, { unpack: true })).toEqual(rows)
})

test('a decimal that a number cannot hold is refused, or changed with a note', () => {
  const text = 'rates[1]: 0.10000000000000000001'
  expect(problemOf(() => decode(text)).facts.path).toBe('rates.0')
  const onNote = vi.fn()
  expect(decode(text, { inexact: 'text', onNote })).toEqual({ rates: ['0.10000000000000000001'] })
  expect(decode(text, { inexact: 'round', onNote })).toEqual({ rates: [0.1] })
  expect(onNote.mock.calls.flat()).toEqual([
    '1 number kept as text, the first at "rates.0"',
    '1 number rounded, the first at "rates.0"',
  ])
})

test('a note that nobody asked for goes to the console', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  expect(decode('tags[1]: a,b', { repair: 'assumed' })).toEqual({ tags: ['a', 'b'] })
  expect(warn).toHaveBeenCalledOnce()
  compress([{ cell: '=1+1' }], { format: 'csv' })
  expect(warn).toHaveBeenCalledTimes(2)
})

test('validate and repair give reports', () => {
  expect(validate('tags[1]: a,b')).toMatchObject({ valid: false, diagnostics: [{ line: 1 }] })
  expect(repair('tags[1]: a,b', { level: 'assumed' })).toMatchObject({
    valid: true,
    text: 'tags[2]: a,b',
  })
})

test.each([
  ['invalid-toon', () => decode('a: "b')],
  ['wrong-format', () => decode('{"a":1}')],
  ['empty-body', () => validate('')],
  ['empty-body', () => compress('')],
  ['lines-stripped', () => encode('a,b', { from: 'csv' })],
  ['unknown-option', () => repair('a: 1', { levle: 'safe' })],
  ['invalid-option', () => encode(1, { indent: 0 })],
])('%s is worded for a program', (code, work) => {
  const problem = problemOf(work)
  expect(problem.code).toBe(code)
  expect(`${problem.message} ${problem.hint}`).not.toMatch(/curl|\/v1|openapi|route|body|\w=/)
})

test('bytes in place of text are a TypeError', () => {
  expect(() => decode(Buffer.from('a: 1'))).toThrow('must be a string')
})

test('a vocabulary is read only when it is used', () => {
  const copy = mkdtempSync(join(tmpdir(), 'toon-edge-library-'))
  onTestFinished(() => rmSync(copy, { recursive: true }))
  const needed = ['package.json', 'dist', 'generated/counter.wasm', 'generated/cl100k_base.bin']
  for (const path of needed) {
    const filter = (file) => file !== join(root, 'dist/worker')
    cpSync(join(root, path), join(copy, path), { recursive: true, filter })
  }
  const script = `import { encode } from 'toon-edge'
import { countTokens } from 'toon-edge/tokens'
console.log(countTokens(encode('Hello world'), 'cl100k_base'))`
  const args = ['--input-type=module', '--eval', script]
  expect(execFileSync(process.execPath, args, { cwd: copy, encoding: 'utf8' })).toBe('2\n')
})
