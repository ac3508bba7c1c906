import { quoted } from '../../core/text'
import type { Rule } from '../rule'

export const preamble: Rule = {
  code: 'preamble',
  summary: 'A sentence before the data is read as its first key.',
  example: { broken: 'Here is the data:\nid: 1', repaired: 'id: 1' },
  watch: (_text, tell) => ({
    key({ name, start }, form, isFirst) {
      if (!isFirst || form !== 'object' || /^[-{<]/.test(name) || !/^\S+ \S+ |^(sure|here|certainly)\b.* /i.test(name))
        return
      tell({
        at: start,
        message: `${quoted(name)} is read as a key. If it is no data, remove it or make it a comment.`,
      })
    },
  }),
}
