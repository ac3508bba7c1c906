import { quoted } from '../../core/text'
import type { Rule } from '../rule'

export const preamble: Rule = {
  code: 'preamble',
  summary: 'A sentence before the data is read as its first key.',
  example: { broken: 'Here is the data:\nid: 1', repaired: 'id: 1' },
  watch: (text, tell) => ({
    key({ name, start, end }, form, isFirst) {
      if (
        !isFirst ||
        form !== 'object' ||
        /^[-{<]/.test(name) ||
        !/^\S+ \S+ |^(sure|here|certainly)\b.* /i.test(name)
      ) {
        return
      }
      // A preamble ends at its colon; "Date of birth: 1" goes on to its value.
      if (
        !/^(sure|here|certainly)\b/i.test(name) &&
        !/^: *[\r\n]/.test(text.slice(end, end + 20))
      ) {
        return
      }
      tell({
        at: start,
        message: `${quoted(name)} is read as a key. If it is no data, remove it or make it a comment.`,
      })
    },
  }),
}
