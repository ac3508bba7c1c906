import { expect, test } from 'vitest'
import { merge } from '../../../src/playground/memory/merge'

const lines = (letters) => [...letters].join('\n')

test.each([
  ['changes', 'aXcde', 'abcYe', 'aXcYe'],
  ['an insertion and a removal', 'XYabcde', 'abce', 'XYabce'],
  ['an append and a longer replacement', 'abcdeX', 'aYZcde', 'aYZcdeX'],
  ['several changes on one side', 'XbcdY', 'abZde', 'XbZdY'],
  ['no change on one side', 'abcde', 'ade', 'ade'],
])('edits of different lines are combined, whoever made which: %s', (_name, one, other, both) => {
  expect(merge(lines('abcde'), lines(one), lines(other))).toBe(lines(both))
  expect(merge(lines('abcde'), lines(other), lines(one))).toBe(lines(both))
})

test.each([
  ['the same line', 'aXcde', 'aYcde'],
  ['neighbouring lines', 'aXcde', 'abYde'],
  ['two appends', 'abcdeX', 'abcdeY'],
  ['a change inside a removal', 'ae', 'abXde'],
])('edits that meet are not combined: %s', (_name, one, other) => {
  expect(merge(lines('abcde'), lines(one), lines(other))).toBeUndefined()
  expect(merge(lines('abcde'), lines(other), lines(one))).toBeUndefined()
})
