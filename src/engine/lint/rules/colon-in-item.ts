import { quoted } from '../../core/text'
import type { LintRule } from '../rule'

export const colonInItem: LintRule = {
  code: 'colon-in-item',
  summary: 'A URL, a time or a path as a list item is read as an object.',
  example: {
    broken: 'links[1]:\n  - https://a.test/b',
    repaired: 'links[1]:\n  - "https://a.test/b"',
  },
  watch: (text, addFinding) => ({
    key({ name, start, end }, form) {
      const hasTextAfterColon = text[end] === ':' && /\S/.test(text[end + 1] ?? '')
      if (!hasTextAfterColon) {
        return
      }
      const followsHyphen = form === 'item' && text[start - '- '.length] === '-'
      if (!followsHyphen && !text.startsWith('://', end)) {
        return
      }
      addFinding({
        at: start,
        message: `The colon makes this an object with the key ${quoted(name)}. If it is text, quote it.`,
      })
    },
  }),
}
