import type { LintRule } from '../rule'

export const trailingContent: LintRule = {
  code: 'trailing-content',
  summary: 'Lines follow an array or keyed table that is the whole document.',
  example: { broken: '[2]: a,b\ntotal: 2', repaired: 'items[2]: a,b\ntotal: 2' },
  recover: (reader, addFinding) => ({
    fault({ kind, start }) {
      if (kind !== 'trailing-content') {
        return undefined
      }
      addFinding({
        at: start,
        message:
          'A header without a key makes the whole document one array, so nothing may follow it. Give that header a key.',
      })
      reader.forbidReindent()
      return true
    },
  }),
}
