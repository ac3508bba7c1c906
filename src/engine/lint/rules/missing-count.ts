import type { LintRule } from '../rule'
import { countFix } from '../shapes'

export const missingCount: LintRule = {
  code: 'missing-count',
  summary: 'The brackets of a header are empty, or hold a placeholder such as `N`.',
  example: { broken: 'tags[N]: red,blue', repaired: 'tags[2]: red,blue', fix: 'safe' },
  recover: (reader, addFinding) => ({
    checkCount(header, found) {
      const { count, countSpan } = header
      if (!Number.isNaN(count)) {
        return undefined
      }
      // "[3 items]" still says how many there should be.
      const stated = Number.parseInt(reader.text.slice(countSpan.start, countSpan.end), 10)
      const fix =
        reader.frame?.isCountUnreliable || found < stated
          ? undefined
          : countFix(reader, header, found)
      const cut =
        found < stated ? ` There are fewer than ${stated}, so the text may have been cut.` : ''
      addFinding({
        at: countSpan.start,
        message: `The brackets must hold the number of items.${cut}`,
        fix,
      })
      return true
    },
  }),
}
