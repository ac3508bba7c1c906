import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fitContext } from '../../../src/service/memory/context-budget'
import { holds } from '../../support/values'

const NOTICE_TOKENS = 5

/** Each character costs a token. */
function fitted(sizes, budget) {
  const references = sizes.map((size, index) => ({ ref: `r${index}`, value: 'x'.repeat(size) }))
  let tries = 0
  const { included, tokens } = fitContext(references, budget, {
    context(included, omitted) {
      tries++
      const tokens = included.reduce((sum, { value }) => sum + value.length, 0)
      return { included, tokens: tokens + NOTICE_TOKENS * omitted.length }
    },
    count: (value) => Object.values(value)[0].length,
  })
  return { indexes: included.map((reference) => references.indexOf(reference)), tokens, tries }
}

test('a context fits its budget, and a reference is left out only if it has no room', () => {
  const sizes = fc.array(fc.integer({ min: 10, max: 5000 }), { maxLength: 50 })
  holds(
    fc.property(sizes, fc.integer({ min: 300, max: 40_000 }), (given, budget) => {
      const { indexes, tokens } = fitted(given, budget)
      expect(tokens).toBeLessThanOrEqual(budget)
      for (const size of given.filter((_size, index) => !indexes.includes(index))) {
        expect(tokens + size + NOTICE_TOKENS * given.length).toBeGreaterThan(budget)
      }
    }),
  )
})

test('a large budget over 50 references takes few tries', () => {
  const { indexes, tries } = fitted([...Array(49).fill(3000), 100], 70_000)
  expect(indexes).toEqual([...Array(23).keys(), 49])
  expect(tries).toBeLessThanOrEqual(4)
})
