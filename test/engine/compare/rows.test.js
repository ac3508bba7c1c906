import { expect, test, vi } from 'vitest'
import { findMainRows, mostThatFit, runningTokens } from '../../../src/engine/compare/rows'

test('the main rows are the largest array that is inside no other', () => {
  const value = { tags: [1], page: { users: [{ roles: ['a', 'b', 'c'] }] } }
  expect(findMainRows(value).path).toEqual(['page', 'users'])
})

test.each([
  ['even rows', (count) => 10 * count, 1375, 2],
  ['a large heading', (count) => 50_000 + count, 50_137, 20],
  ['one huge last row', (count) => (count < 1000 ? count : 1e9), 137, 25],
  [
    'rows that cannot be written',
    (count) => (count > 137 && count < 1000 ? Infinity : count),
    900,
    25,
  ],
])('the most rows that fit are found in few tries, with %s', (_name, cost, budget, mostTries) => {
  const tokensOf = vi.fn(cost)
  const evenRows = Array.from({ length: 1001 }, (_, count) => 20 * count)
  expect(mostThatFit(tokensOf, budget, { count: 1000, tokens: cost(1000) }, evenRows)).toBe(137)
  expect(tokensOf.mock.calls.length).toBeLessThanOrEqual(mostTries)
})

test('rows of uneven size take two tries, if a format saves the same on each', () => {
  const rows = Array.from({ length: 1000 }, (_, id) => ({ id, text: 'word '.repeat(id % 300) }))
  const asJson = runningTokens(rows, 'o200k_base')
  const cost = (count) => asJson[count] - 3 * count
  const tokensOf = vi.fn(cost)
  const all = { count: 1000, tokens: cost(1000) }
  expect(mostThatFit(tokensOf, cost(137) + 1, all, asJson)).toBe(137)
  expect(tokensOf.mock.calls).toEqual([[137], [138]])
})
