// Text that was never TOON, with a known meaning. Reading it with safe repair must give that
// meaning, a warning or a refusal.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Document, stringify, visit } from 'yaml'
import { repair } from '../../../src/engine/lint/repair'
import { holds, valuesOf } from '../../support/values'
import { mended } from './outcomes'

const WORDS = ['load', 'river', 'blue', 'gate', 'north', 'pump']
const word = fc.constantFrom(...WORDS)
const words = (minLength, maxLength) => fc.array(word, { minLength, maxLength })
const phrase = words(2, 4).map((parts) => parts.join(' '))
const sentence = fc.tuple(phrase, phrase).map((parts) => parts.join(', '))
const number = fc.integer({ min: 1, max: 9999 }).map((tenths) => tenths / 10)

/** Returns how many of the texts were read with no warning, so that refusing all cannot pass. */
function checkMeanings(samples) {
  let readCount = 0
  holds(
    fc.property(samples, ({ text, meant }) => {
      const { result } = repair(text, { level: 'safe' })
      if (result.valid && result.warnings === 0) {
        expect(result.value).toEqual(meant)
        readCount++
      }
    }),
    400,
  )
  return readCount
}

const yamlScalar = fc.oneof(
  phrase,
  sentence,
  number,
  fc.constantFrom(true, null, '', '12', 'a: b', 'x #y', "it's", '"hi" there', 'one\ntwo\n'),
  fc.constantFrom('https://a.test/b', '10:30', 'see [1]', '- x', '{x}', 'a\\b', '*star'),
)
// No "[N]" here: over a list of words, it is taken for the placeholder that it nearly always is.
const yamlKey = fc.oneof(
  { weight: 12, arbitrary: word },
  phrase,
  fc.constantFrom('mass[g]', 'note [1]', 'a [2]'),
)
const yamlStyle = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 30),
  singleQuote: fc.constantFrom(null, true, false),
  directives: fc.boolean(),
})

/** Writes YAML with every collection from `flowDepth` down in brackets. */
function writeYaml(value, style, flowDepth) {
  const document = new Document(value)
  visit(document, {
    Collection(_key, node, path) {
      node.flow = path.length >= flowDepth
    },
  })
  return stringify(document, style)
}

test('YAML', () => {
  const list = fc.array(yamlScalar, { minLength: 1, maxLength: 3 })
  const flat = fc.dictionary(yamlKey, fc.oneof(yamlScalar, list), { minKeys: 1, maxKeys: 2 })
  const samples = fc
    .tuple(
      fc.oneof(flat, valuesOf(yamlKey, yamlScalar).object),
      yamlStyle,
      fc.constantFrom(3, 4, 6, 99, 99),
    )
    .map(([meant, style, flowDepth]) => ({ text: writeYaml(meant, style, flowDepth), meant }))
  expect(checkMeanings(samples)).toBeGreaterThan(20)
})

test('Markdown', () => {
  const items = fc.array(fc.oneof(phrase, sentence), { minLength: 1, maxLength: 3 })
  const sections = fc.uniqueArray(fc.tuple(word, items), {
    minLength: 2,
    maxLength: 3,
    selector: ([title]) => title,
  })
  const heading = fc.constantFrom('## T\n', '# T\n\n', 'T:\n', 'T:\n\n', 'T\n')
  const bullet = fc.constantFrom('- ', '  - ', '* ', '  1. ')
  const samples = fc.tuple(sections, heading, bullet).map(([all, template, marker]) => ({
    text: all
      .map(([title, lines]) => template.replace('T', title) + marker + lines.join(`\n${marker}`))
      .join('\n\n'),
    meant: Object.fromEntries(all),
  }))
  expect(checkMeanings(samples)).toBeGreaterThan(20)
})

test('prose and notes', () => {
  const unit = fc.constantFrom('[N]', '[K]', '[m]', ' [N]', ' [s]', '[kg]')
  const label = fc.constantFrom(
    ' [1]',
    ' [2]',
    '[#1]',
    '[01]',
    '[a]',
    '[*]',
    ' [x]',
    ' [ ]',
    '[ ]',
    '[?]',
  )
  const line = fc.oneof(
    fc.tuple(word, fc.oneof(number, phrase, sentence)),
    fc.tuple(fc.tuple(word, unit), fc.oneof(number, fc.constantFrom('12,5', '1,200', '3 to 4'))),
    fc.tuple(fc.tuple(fc.oneof(word, phrase), label), fc.oneof(word, phrase, sentence)),
  )
  const samples = fc.array(line, { minLength: 1, maxLength: 2 }).map((lines) => {
    const entries = lines.map(([key, value]) => [[key].flat().join(''), value])
    return {
      text: entries.map((entry) => entry.join(': ')).join('\n'),
      meant: Object.fromEntries(entries),
    }
  })
  expect(checkMeanings(samples)).toBeGreaterThan(20)
})

test.each([
  ['thrust[N]: 40.5', { 'thrust[N]': 40.5 }],
  ['as shown in [1]: the proof', { 'as shown in [1]': 'the proof' }],
  ['loads[N]:\n  - 4\n  - 5', { loads: [4, 5] }],
  ['tags[N]: red', { tags: ['red'] }],
  ['tags [2]: red,blue', { tags: ['red', 'blue'] }],
  ['plan[]: dig first, then pour', { plan: ['dig first', 'then pour'] }],
  ['plan[2]:\n  dig first, then pour', { plan: ['dig first', 'then pour'] }],
  ['refs:\n  [1]: a book', { refs: ['a book'] }],
  ['pts:\n  - {a: 1}\n  - {a: 2}', { pts: ['{a: 1}', '{a: 2}'] }],
  ['pts:\n  -\n  - a', { pts: [{}, 'a'] }],
  ['pen[2]:\n  ink: blue\n  - cap', { pen: ['ink: blue', 'cap'] }],
  ['t[1]{n}:\n  4\n\n  9', { t: [{ n: 4 }, { n: 9 }] }],
  ['t[N]{n}:\n  4\n\n  9', { t: [{ n: 4 }, { n: 9 }] }],
  ['t[N]{k,n}:\n  Total,0', { t: [{ k: 'Total', n: 0 }] }],
  ['m[1]:\n  - [1|]{a|b c|d}:\n      10:30 | |x,y', { m: [[{ a: '10:30', 'b c': '', d: 'x,y' }]] }],
  ['m:\r\n  - [1]{a,b}:\r\n    1,\r\n  - z', { m: [[{ a: 1, b: '' }], 'z'] }],
])('what has a second plausible reading takes an assumption: %j', (text, meant) => {
  expect(mended(text, 'safe')).toBe('refused')
  expect(mended(text, 'assumed')).toEqual(meant)
})

test('a blank line among rows that the count includes is removed safely', () => {
  expect(mended('t[2]{n}:\n  4\n\n  9', 'safe')).toEqual({ t: [{ n: 4 }, { n: 9 }] })
})

test.each([
  ['- [ ]: call Bob', [['call Bob']]],
  ['done[ ]: call Bob', { done: ['call Bob'] }],
])('the checkbox in %j is taken for a count only as an assumption', (text, assumedValue) => {
  const safely = repair(text, { level: 'safe' })
  expect(safely.result.valid).toBe(false)
  expect(safely.text).toContain('[ ]')
  const { result } = repair(text, { level: 'assumed' })
  expect([result.valid, result.value]).toEqual([true, assumedValue])
})
