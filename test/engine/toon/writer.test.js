import { readdirSync, readFileSync } from 'node:fs'
import { encode } from '@toon-format/toon'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DELIMITERS, writeToon } from '../../../src/engine/toon/write'
import { holds, key, primitive, valuesOf } from '../../support/values'

const FIXTURES = 'node_modules/@toon-format/spec/tests/fixtures/encode'
const style = fc.record({
  delimiter: fc.constantFrom(...Object.keys(DELIMITERS)),
  indent: fc.integer({ min: 1, max: 8 }),
})
const byReference = (value, { delimiter, indent }) =>
  encode(value, { delimiter: DELIMITERS[delimiter], indentSize: indent })
const agreesOn = (values, runs) =>
  holds(
    fc.property(values, style, (value, given) => {
      expect(writeToon(value, given)).toBe(byReference(value, given))
    }),
    runs,
  )

test("the spec's fixtures are written as it says", () => {
  const cases = readdirSync(FIXTURES).flatMap(
    (file) => JSON.parse(readFileSync(`${FIXTURES}/${file}`, 'utf8')).tests,
  )
  expect(cases.length).toBeGreaterThan(100)
  for (const { name, input, expected, options = {} } of cases) {
    const delimiter = Object.keys(DELIMITERS).find((each) => DELIMITERS[each] === options.delimiter)
    expect(writeToon(input, { delimiter, indent: options.indentSize }), name).toBe(expected)
  }
})

test('values of every form are written as the reference encoder writes them', () => {
  agreesOn(valuesOf(key, primitive).value, 1500)
})

test('so is any text, as a key, a value and a cell', () => {
  const signs = fc.constantFrom(...'+-.eE019 _aZ\0\x1f\x7f\x85\u07ff\u0800\uffff😀')
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: 'binary-ascii', maxLength: 3 }),
    fc.string({ unit: signs, maxLength: 5 }),
  )
  agreesOn(
    text.map((each) => ({ [each]: each, rows: [{ [each]: each }], list: [each, [each]] })),
    1500,
  )
})

test('so are rows that are almost alike', () => {
  const few = fc.constantFrom('a', 'b')
  const inner = fc.dictionary(few, fc.constantFrom(1, []), { noNullPrototype: true })
  const row = fc.dictionary(few, fc.oneof(fc.constant(1), inner), { noNullPrototype: true })
  agreesOn(
    fc.array(row, { maxLength: 3 }).map((rows) => [{ rows }, { keyed: { ...rows } }, rows]),
    1500,
  )
})

test('so is text that outgrows the buffer at any point', () => {
  for (let length = 524_260; length < 524_300; length++) {
    const value = { a: 'x'.repeat(length), b: [{ 'c d': 'é:"', e: { f: '' } }] }
    expect(writeToon(value) === encode(value)).toBe(true)
  }
})
