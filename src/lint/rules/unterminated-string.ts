import type { Rule } from '../rule'

export const unterminatedString: Rule = {
  code: 'unterminated-string',
  summary: 'A quote does not close on its line. The text may have been cut, or may go on below.',
  example: { broken: 'note: "half', repaired: 'note: "half"' },
  recover: (_reader, tell) => ({
    fault({ kind, start }) {
      if (kind !== 'unterminated-string') return undefined
      tell({
        at: start,
        message: 'This string has no closing quote on its line. Close it, and write line breaks in it as \\n.',
      })
      return true
    },
  }),
}
