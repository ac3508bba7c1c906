import { quoted } from '../../core/text'
import type { Rule } from '../rule'

export const colonInItem: Rule = {
  code: 'colon-in-item',
  summary: 'A URL, a time or a path as a list item is read as an object.',
  example: {
    broken: 'links[1]:\n  - https://a.test/b',
    repaired: 'links[1]:\n  - "https://a.test/b"',
  },
  watch: (text, tell) => ({
    key({ name, start, end }, form) {
      const isBare = text[end] === ':' && /\S/.test(text[end + 1] ?? '')
      if (
        !isBare ||
        !((form === 'item' && text[start - 2] === '-') || text.startsWith('://', end))
      ) {
        return
      }
      tell({
        at: start,
        message: `The colon makes this an object with the key ${quoted(name)}. If it is text, quote it.`,
      })
    },
  }),
}
