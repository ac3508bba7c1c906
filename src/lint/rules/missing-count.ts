import { type Rule, safe } from '../rule'

export const missingCount: Rule = {
  code: 'missing-count',
  summary: 'The brackets of a header are empty, or hold a placeholder such as `N`.',
  example: { broken: 'tags[N]: red,blue', repaired: 'tags[2]: red,blue', fix: 'safe' },
  recover: (reader, tell) => ({
    checkCount({ count, countSpan }, found) {
      if (!Number.isNaN(count)) return undefined
      const fix = reader.frame?.doubtful ? undefined : safe(`Declares ${found}.`, { ...countSpan, text: `${found}` })
      tell({ at: countSpan.start, message: 'The brackets must hold the number of items.', fix })
      return true
    },
  }),
}
