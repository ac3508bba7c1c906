import type { LintRule } from '../rule'

/** The lowest Unicode space after the plain one. */
const NO_BREAK_SPACE = 0xa0

export const wideSpace: LintRule = {
  code: 'wide-space',
  summary: 'Non-breaking or other Unicode spaces do not indent; they are read as part of the key.',
  example: { broken: 'db:\n\u00a0\u00a0port: 1', repaired: 'db:\n  port: 1' },
  watch: (_text, addFinding) => ({
    key({ name, start }) {
      if (name.charCodeAt(0) >= NO_BREAK_SPACE && /^\p{Zs}/u.test(name)) {
        addFinding({
          at: start,
          message:
            'This is no plain space, so it joins the key and indents nothing. Use plain spaces.',
        })
      }
    },
  }),
}
