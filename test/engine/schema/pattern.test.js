import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Patterns } from '../../../src/engine/schema/pattern'
import { Steps } from '../../../src/engine/schema/steps'
import { holds } from '../../support/values'

const matches = (source, text) => new Patterns().compile(source).test(text, new Steps(text.length))

const character = fc.constantFrom(
  'a',
  'b',
  '.',
  '\\d',
  '\\s',
  '[^a]',
  '[\\]a-b]',
  '\\p{L}',
  '\\u00e9',
)
const quantifier = fc.constantFrom('', '', '*', '+?', '?', '{2}', '{1,}', '{0,2}')
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''))
const sequenceOf = (term) => fc.array(term, { maxLength: 3 }).map((terms) => terms.join(''))
const around = (inner) =>
  sequenceOf(
    fc.oneof(
      joined(character, quantifier),
      fc.constantFrom('^', '$', '\\b', '\\B'),
      joined(
        fc.constantFrom('(', '(?:'),
        inner,
        fc.constant('|'),
        inner,
        fc.constant(')'),
        quantifier,
      ),
      joined(fc.constantFrom('(?=', '(?!', '(?<=', '(?<!'), inner, fc.constant(')')),
    ),
  )

test('a pattern matches what the runtime matches', () => {
  const text = sequenceOf(sequenceOf(fc.constantFrom(...'aab1 \n\u00a0é]')))
  holds(
    fc.property(around(around(character)), text, (source, subject) => {
      expect(matches(source, subject)).toBe(new RegExp(source, 'u').test(subject))
    }),
    2000,
  )
})

test('an emoji is one character, and punctuation may be escaped', () => {
  expect(matches('^.\\ud83d\\ude00😀$', '😀😀😀')).toBe(true)
  expect(matches('^\\d\\-[a\\-z]\\_$', '1--_')).toBe(true)
  expect(matches('[a\\-z]', 'm')).toBe(false)
})

test('a pattern that would backtrack is answered', () => {
  expect(matches('^(a+)+$', `${'a'.repeat(50_000)}!`)).toBe(false)
})

test('quadratic lookahead runs out of steps', () => {
  expect(() => matches('(?=.*b)', 'a'.repeat(50_000))).toThrow(/limit of [\d,]+ steps/)
})
