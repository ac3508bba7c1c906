import { expect, test } from 'vitest'
import { findMainRows, mostThatFit } from '../../../src/engine/compare/rows'

test('the main rows are the largest array that is inside no other', () => {
  const value = { tags: [1], page: { users: [{ roles: ['a', 'b', 'c'] }] } }
  expect(findMainRows(value).path).toEqual(['page', 'users'])
})

test.each([0, 1, 136, 137, 138, 999])(
  'a guess of %i still finds the most rows that fit',
  (guess) => {
    expect(mostThatFit((count) => count <= 137, guess, 1000)).toBe(137)
  },
)
