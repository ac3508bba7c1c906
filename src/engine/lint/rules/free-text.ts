import { quoted } from '../../core/text'
import type { LintRule } from '../rule'

export const freeText: LintRule = {
  code: 'free-text',
  summary: 'A line is neither a key, a row nor an item. A run of such lines is reported once.',
  example: {
    broken: 'id: 1\nRemember to update this',
    repaired: 'id: 1\n# Remember to update this',
  },
  recover: (reader, addFinding) => ({
    fault({ kind, start, end }) {
      if (kind !== 'missing-colon') {
        return undefined
      }
      const line = reader.text.slice(start, end)
      const cause = line.startsWith('- ')
        ? 'is a list item, but no list header such as "items[3]:" stands over it'
        : 'has no colon, so it belongs to no key. Give it a key, or make it a comment with "#"'
      if (!reader.followsUnfixableLine) {
        addFinding({ at: start, message: `${quoted(line)} ${cause}.` })
      }
      reader.markLineUnfixable()
      return true
    },
  }),
}
