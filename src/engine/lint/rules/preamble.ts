import { quoted } from '../../core/text'
import type { LintRule } from '../rule'

const THREE_WORDS_OR_GREETING = /^\S+ \S+ |^(sure|here|certainly)\b.* /i
const GREETING = /^(sure|here|certainly)\b/i
/** How far past the key to look for the end of its line. */
const LOOKAHEAD_LENGTH = 20

export const preamble: LintRule = {
  code: 'preamble',
  summary: 'A sentence before the data is read as its first key.',
  example: { broken: 'Here is the data:\nid: 1', repaired: 'id: 1' },
  watch: (text, addFinding) => ({
    key({ name, start, end }, form, isFirst) {
      if (!isFirst || form !== 'object') {
        return
      }
      const isSentence = !/^[-{<]/.test(name) && THREE_WORDS_OR_GREETING.test(name)
      // A preamble ends at its colon; "Date of birth: 1" goes on to its value.
      const endsAtColon = /^: *[\r\n]/.test(text.slice(end, end + LOOKAHEAD_LENGTH))
      if (!isSentence || !(endsAtColon || GREETING.test(name))) {
        return
      }
      addFinding({
        at: start,
        message: `${quoted(name)} is read as a key. If it is no data, remove it or make it a comment.`,
      })
    },
  }),
}
