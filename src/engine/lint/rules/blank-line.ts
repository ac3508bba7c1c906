import { remove } from '../../core/edit'
import type { Header } from '../../toon/header'
import { type Fix, type LintRule, safe } from '../rule'

export const blankLine: LintRule = {
  code: 'blank-line',
  summary:
    'A blank line stands inside a list or table. It may end the rows, so removing it is an assumption unless the count includes what follows.',
  example: {
    broken: 'steps[2]:\n  - build\n\n  - ship',
    repaired: 'steps[2]:\n  - build\n  - ship',
    fix: 'safe',
  },
  recover(reader, addFinding) {
    // The fixes that stay safe only if their array's count turns out to be right.
    const awaitingCount = new Map<Header, Fix[]>()
    return {
      take() {
        const { text, blankAt, start, isItem } = reader.lines
        if (blankAt < 0 || reader.openSpans === 0) {
          return
        }
        const header = reader.frame?.header
        const fix = safe('Removes it.')
        const blanks = text.slice(blankAt, start).matchAll(/(?<=^|\n)[ \t\r\n]*\n/g)
        fix.edits = Array.from(blanks, (blank) =>
          remove(blankAt + blank.index, blankAt + blank.index + blank[0].length),
        )
        if (header && !isItem) {
          const fixes = awaitingCount.get(header) ?? []
          fixes.push(fix)
          awaitingCount.set(header, fixes)
        }
        addFinding({
          at: blankAt,
          message: 'A list or table may not have a blank line inside it.',
          fix,
        })
      },
      checkCount(header, found) {
        const fixes = awaitingCount.get(header)
        awaitingCount.delete(header)
        if (!fixes || found <= header.count) {
          return undefined
        }
        reader.markCountAssumed()
        for (const fix of fixes) {
          fix.level = 'assumed'
          fix.does = 'Assumes that what follows is more of the same, and no total or remark.'
        }
        return undefined
      },
    }
  },
}
