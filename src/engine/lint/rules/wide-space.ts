import type { Rule } from '../rule'

export const wideSpace: Rule = {
  code: 'wide-space',
  summary: 'Non-breaking or other Unicode spaces do not indent; they are read as part of the key.',
  example: { broken: 'db:\n\u00a0\u00a0port: 1', repaired: 'db:\n  port: 1' },
  watch: (_text, tell) => ({
    key({ name, start }) {
      if (name.charCodeAt(0) >= 0xa0 && /^\p{Zs}/u.test(name)) {
        tell({
          at: start,
          message:
            'This is no plain space, so it joins the key and indents nothing. Use plain spaces.',
        })
      }
    },
  }),
}
