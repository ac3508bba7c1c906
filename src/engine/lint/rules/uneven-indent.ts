import { plural } from '../../core/text'
import { assumed, type LintRule, safe, withReindent } from '../rule'
import { fitsRow, hasKeyColon } from '../shapes'

export const unevenIndent: LintRule = {
  code: 'uneven-indent',
  summary:
    'A line is out of line with its siblings. A table row can only be a row, so that is safe to mend.',
  example: {
    broken: 'db:\n  host: a\n   port: 1',
    repaired: 'db:\n  host: a\n  port: 1',
    fix: 'assumed',
  },
  recover(reader, addFinding) {
    let last = { frame: reader.frame, column: -1 }
    return {
      misaligned(expected) {
        const { text, from, to, column } = reader.lines
        const { frame } = reader
        const table = frame?.form === 'table' ? frame.header : undefined
        const isRow = table && fitsRow(text, from, to, table) && !hasKeyColon(text, from, to)
        if (!isRow && column > expected + 1) {
          return undefined
        }
        if (last.frame === frame && last.column === column && !isRow) {
          return true
        }
        last = { frame, column }
        const fix = isRow
          ? safe('Lines it up.')
          : assumed('Assumes that it belongs with the lines above it, and lines it up.')
        addFinding({
          at: from,
          message: `This line is indented by ${plural(column, 'column')}, and its siblings by ${expected}.`,
          fix: withReindent(fix),
        })
        return true
      },
    }
  },
}
