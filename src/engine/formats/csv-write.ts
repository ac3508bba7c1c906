import Papa from 'papaparse'
import { NUMBER_PATTERN } from '../core/number'
import { plural } from '../core/text'
import type { Primitive, Value } from '../core/value'
import type { Notes } from './format'
import { gridOf, type TableSettings } from './table'

/** How a cell begins that a spreadsheet would run. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/
const MAY_NEED_QUOTES = /[",;\t\r\n\uFEFF]|^ | $|^$/

/** Writes rows as CSV or TSV. Unless formulas are to be kept, an apostrophe makes each one text. */
export function writeDelimited(
  value: Value,
  delimiter: ',' | '\t',
  settings: TableSettings,
  notes: Notes,
): string {
  const grid = gridOf(value, delimiter === ',' ? 'CSV' : 'TSV', settings, notes)
  let neutralised = 0
  let numberLike = 0
  const spell = (cell: Primitive): string => {
    if (typeof cell !== 'string') {
      return String(cell ?? '')
    }
    if (NUMBER_PATTERN.test(cell) || cell === 'true' || cell === 'false') {
      numberLike++
    }
    if (settings.formulas === 'keep' || !FORMULA.test(cell)) {
      return cell
    }
    neutralised++
    return `'${cell}`
  }
  // A spreadsheet set to another delimiter would begin a new cell, and so a formula, after a
  // semicolon or tab.
  const needsQuotes = (cell: string): boolean =>
    /[;,\t]\s*[=+\-@]/.test(cell) || (cell === '' && grid[0]?.length === 1)
  const lines = grid.map((row) => {
    const cells = row.map(spell)
    // The library is slow to set up for a row that needs nothing from it.
    return cells.some((cell) => MAY_NEED_QUOTES.test(cell))
      ? `${Papa.unparse([cells], { delimiter, quotes: needsQuotes })}\n`
      : `${cells.join(delimiter)}\n`
  })
  if (neutralised > 0) {
    notes.push(`put ' before ${plural(neutralised, 'cell')} that a spreadsheet would run`)
  }
  if (numberLike > 0) {
    notes.push(`${plural(numberLike, 'text cell')} will look like numbers or booleans`)
  }
  return lines.join('')
}
