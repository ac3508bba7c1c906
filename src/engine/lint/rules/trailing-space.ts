import { plural } from '../../core/text'
import { trimmedEnd } from '../../toon/token'
import type { LintRule } from '../rule'

export const trailingSpace: LintRule = {
  code: 'trailing-space',
  summary: 'Lines end in spaces, which are ignored (spec §13.3). Reported once.',
  example: { broken: 'id: 1 \nok: true', repaired: 'id: 1\nok: true' },
  watch: (text, addFinding) => ({
    end() {
      let first = -1
      let count = 0
      for (const { index } of text.matchAll(/ (?=\r?\n|$)/g)) {
        if (count === 0) {
          first = trimmedEnd(text, 0, index)
        }
        count++
      }
      const later = count - 1
      const verb = later > 1 ? 'do' : 'does'
      const others = later > 0 ? ` So ${verb} ${plural(later, 'later line')}.` : ''
      if (count > 0) {
        addFinding({
          at: first,
          message: `This line ends in spaces, which are no part of its value.${others}`,
        })
      }
    },
  }),
}
