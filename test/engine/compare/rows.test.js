import { expect, test, vi } from 'vitest'
import { findMainRows, mostThatFit } from '../../../src/engine/compare/rows'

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
  expect(mostThatFit(tokensOf, budget, { count: 1000, tokens: cost(1000) })).toBe(137)
  expect(tokensOf.mock.calls.length).toBeLessThanOrEqual(mostTries)
})
