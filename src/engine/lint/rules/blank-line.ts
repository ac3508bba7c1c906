import { remove } from '../../core/edit'
import { type LintRule, safe } from '../rule'

export const blankLine: LintRule = {
  code: 'blank-line',
  summary: 'A blank line stands inside a list or table.',
  example: {
    broken: 'steps[2]:\n  - build\n\n  - ship',
    repaired: 'steps[2]:\n  - build\n  - ship',
    fix: 'safe',
  },
  recover: (reader, addFinding) => ({
    take() {
      const { text, blankAt, start } = reader.lines
      if (blankAt < 0 || reader.openSpans === 0) {
        return
      }
      const blanks = text.slice(blankAt, start).matchAll(/(?<=^|\n)[ \t\r\n]*\n/g)
      const edits = Array.from(blanks, (blank) =>
        remove(blankAt + blank.index, blankAt + blank.index + blank[0].length),
      )
      addFinding({
        at: blankAt,
        message: 'A list or table may not have a blank line inside it.',
        fix: { ...safe('Removes it.'), edits },
      })
    },
  }),
}
