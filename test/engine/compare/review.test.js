import { expect, test } from 'vitest'
import { reviewChars } from '../../../src/engine/compare/review'

test('one changed line of a long text costs its two versions, wherever it stands', () => {
  const lines = Array.from({ length: 600 }, (_, index) => `row ${index}`)
  const before = lines.join('\n')
  for (const [index, line] of lines.entries()) {
    const after = lines.with(index, `${line}!`).join('\n')
    expect(reviewChars(before, after)).toBe(2 * line.length + 1)
  }
})

test('a line added to a long run of equal lines costs only itself', () => {
  expect(reviewChars('same\n'.repeat(1000), 'same\n'.repeat(1001))).toBe('same'.length)
})
