import { remove } from '../../core/edit'
import { type Rule, safe } from '../rule'

export const blankLine: Rule = {
  code: 'blank-line',
  summary: 'A blank line stands inside a list or table.',
  example: {
    broken: 'steps[2]:\n  - build\n\n  - ship',
    repaired: 'steps[2]:\n  - build\n  - ship',
    fix: 'safe',
  },
  recover: (reader, tell) => ({
    take() {
      const { text, blankAt, start } = reader.lines
      if (blankAt < 0 || reader.openSpans === 0) {
        return
      }
      const blanks = text.slice(blankAt, start).matchAll(/(?<=^|\n)[ \t\r\n]*\n/g)
      const edits = Array.from(blanks, ({ 0: found, index }) =>
        remove(blankAt + index, blankAt + index + found.length),
      )
      tell({
        at: blankAt,
        message: 'A list or table may not have a blank line inside it.',
        fix: { ...safe('Removes it.'), edits },
      })
    },
  }),
}
