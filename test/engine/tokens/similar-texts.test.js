import { expect, test } from 'vitest'
import { countTokens } from '../../../src/engine/tokens/count'
import { SimilarTexts } from '../../../src/engine/tokens/similar-texts'

const rows = Array.from({ length: 5000 }, (_, id) => `  ${id},user${id * 7919},語 ${id % 13}`)
const whole = rows.join('\n')

test.each(['o200k_base', 'cl100k_base'])(
  'variants of a text have their own counts in %s',
  (name) => {
    const similar = new SimilarTexts(name)
    const variants = [
      whole,
      whole,
      rows.slice(0, 3000).join('\n'),
      rows.slice(1).join('\n'),
      whole.replace('user19797500', 'q x z j q x '),
      '',
    ]
    for (const text of variants) {
      expect(similar.count(text, Infinity)).toBe(countTokens(text, name))
    }
  },
)

test('a count that stops early is past the limit, and does not spoil the next', () => {
  const similar = new SimilarTexts('o200k_base')
  const stopped = similar.count(whole, 100)
  expect(stopped).toBeGreaterThan(100)
  expect(stopped).toBeLessThan(countTokens(whole))
  expect(similar.count(whole, Infinity)).toBe(countTokens(whole))
})
