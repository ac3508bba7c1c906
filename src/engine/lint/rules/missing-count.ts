import type { Rule } from '../rule'
import { declaring } from '../shapes'

export const missingCount: Rule = {
  code: 'missing-count',
  summary: 'The brackets of a header are empty, or hold a placeholder such as `N`.',
  example: { broken: 'tags[N]: red,blue', repaired: 'tags[2]: red,blue', fix: 'safe' },
  recover: (reader, tell) => ({
    checkCount(header, found) {
      const { count, countSpan } = header
      if (!Number.isNaN(count)) {
        return undefined
      }
      // "[3 items]" still says how many there should be.
      const said = Number.parseInt(reader.text.slice(countSpan.start, countSpan.end), 10)
      const fix =
        reader.frame?.doubtful || found < said ? undefined : declaring(reader, header, found)
      const cut =
        found < said ? ` There are fewer than ${said}, so the text may have been cut.` : ''
      tell({
        at: countSpan.start,
        message: `The brackets must hold the number of items.${cut}`,
        fix,
      })
      return true
    },
  }),
}
