import { plural } from '../../core/text'
import { trimmedEnd } from '../../toon/token'
import type { Rule } from '../rule'

export const trailingSpace: Rule = {
  code: 'trailing-space',
  summary: 'Lines end in spaces, which are ignored (spec §13.3). Told once.',
  example: { broken: 'id: 1 \nok: true', repaired: 'id: 1\nok: true' },
  watch: (text, tell) => ({
    end() {
      let [first, count] = [-1, 0]
      for (const { index } of text.matchAll(/ (?=\r?\n|$)/g)) {
        if (count++ === 0) {
          first = trimmedEnd(text, 0, index)
        }
      }
      const others =
        count > 1 ? ` So ${count > 2 ? 'do' : 'does'} ${plural(count - 1, 'later line')}.` : ''
      if (count > 0) {
        tell({
          at: first,
          message: `This line ends in spaces, which are no part of its value.${others}`,
        })
      }
    },
  }),
}
