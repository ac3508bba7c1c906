import { expect, test } from 'vitest'
import { MAX_BODY_BYTES } from '../../../../src/engine/core/limits'
import { gemini } from '../../../../src/engine/tool-results/providers/gemini'
import { countTokens } from '../../../../src/index'
import { resultOf, rewrite } from '../../../support/tool-results'

const unit = 'a"\u0001é\\😀\n'
const huge = unit.repeat(MAX_BODY_BYTES / 16)
const within = (max_tokens) => ({ transform: 2, rules: [{ match: '*', max_tokens }] })

// Neighbouring budgets cut the bytes at different places in an escape or a character.
test.each([1, 100, 101, 102, 103, 104])('a result past the limit keeps to %i tokens', (budget) => {
  const { text, baseline, after, reason } = resultOf('dump', huge, within(budget))
  expect(countTokens(text)).toBeLessThanOrEqual(budget)
  expect([baseline, after, reason]).toEqual([countTokens(text), countTokens(text), 'too-large'])
})

test('it says that it is partial, and gives the start as it came', () => {
  const { text } = resultOf('dump', huge, within(100))
  expect(text).toMatch(/^\[Partial result/)
  expect(text).toContain(`]\n${unit}${unit}`)
})

test("Gemini's result stays an object", () => {
  const parts = [{ functionResponse: { name: 'dump', response: { log: huge } } }]
  const { sent } = rewrite({ contents: [{ role: 'user', parts }] }, within(100), gemini)
  const { response } = sent.contents[0].parts[0].functionResponse
  expect(response.output).toContain('{"log":"a')
  expect(countTokens(JSON.stringify(response))).toBeLessThanOrEqual(100)
})

test.each([
  ['without a budget', { transform: 2 }],
  ['under transform 1', { ...within(100), transform: 1 }],
])('%s it goes on whole', (_case, settings) => {
  expect(resultOf('dump', huge, settings).text === huge).toBe(true)
})
