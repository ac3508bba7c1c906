import { quoted } from '../../core/text'
import type { Rule } from '../rule'

export const freeText: Rule = {
  code: 'free-text',
  summary: 'A line is neither a key, a row nor an item. A run of such lines is told once.',
  example: {
    broken: 'id: 1\nRemember to update this',
    repaired: 'id: 1\n# Remember to update this',
  },
  recover: (reader, tell) => ({
    fault({ kind, start, end }) {
      if (kind !== 'missing-colon') {
        return undefined
      }
      const line = reader.text.slice(start, end)
      const cause = line.startsWith('- ')
        ? 'is a list item, but no list header such as "items[3]:" stands over it'
        : 'has no colon, so it belongs to no key. Give it a key, or make it a comment with "#"'
      if (!reader.followsTrouble) {
        tell({ at: start, message: `${quoted(line)} ${cause}.` })
      }
      reader.troubledAt = reader.taken.start
      return true
    },
  }),
}
