import { Problem } from '../core/problem'
import { plural, quoted } from '../core/text'
import { type CsvRecord, filledWidth } from './csv-records'
import type { Notes } from './format'

export interface CsvTable {
  header: CsvRecord
  rows: CsvRecord[]
}

const MAX_TITLE_ROWS = 20
const NUMBER_CELL = /^-?\d[\d.,]*$/
/** Also matches dates such as 2026-01-02. */
const NUMERIC_CELL = /^[-\d.,]*\d$/
const TOTAL_LABEL = /^(grand |sub)?(totals?|sum)\b/i

/** Finds the header and the data among a file's records, past titles and repeats of the header. */
export function findTable(records: CsvRecord[], notes: Notes): CsvTable {
  const titleRows = countTitleRows(records)
  if (titleRows > 0) {
    const title = quoted(records[0]?.cells[0] ?? '')
    notes.push(`skipped ${plural(titleRows, 'title row')} above the header: ${title}`)
  }
  const [header, ...below] = records.slice(titleRows)
  if (!header) {
    throw new Problem('invalid-csv', 'There is no header row.')
  }
  const blanks = below.reduce((sum, { blanksBefore }) => sum + blanksBefore, 0)
  if (blanks > 0) {
    notes.push(`skipped ${plural(blanks, 'blank row')}`)
  }
  const repeatsHeader = ({ cells }: CsvRecord): boolean =>
    cells.length > 1 && cells.every((cell, index) => cell === header.cells[index])
  const rows = below.filter((row) => !repeatsHeader(row))
  if (rows.length < below.length) {
    notes.push(`skipped ${plural(below.length - rows.length, 'repeat')} of the header`)
  }
  return { header, rows }
}

/**
 * Notes on rows that may not be data. They are kept, since dropping one on a guess would lose a
 * value.
 */
export function doubtsAbout({ header, rows }: CsvTable): Notes {
  const [first, ...others] = rows
  if (!first) {
    return ['there is a header but no rows']
  }
  const doubts: Notes = []
  if (hasNumbers(header)) {
    const start = quoted(header.cells[0] ?? '', 20)
    doubts.push(`took the row that begins ${start} as the header, although it holds numbers`)
  }
  if (others.length > 1 && !hasNumbers(first) && others.every(hasNumbers)) {
    doubts.push('kept the first row as data, although it looks like units or a second header')
  }
  if (rows.some(({ cells }) => cells.some(mayHoldRows))) {
    doubts.push('read a quoted cell across lines, although it holds tabs')
  }
  const lastLabel = others.at(-1)?.cells.find(Boolean) ?? ''
  if (TOTAL_LABEL.test(lastLabel)) {
    doubts.push('kept the last row as data, although it looks like a total')
  }
  return doubts
}

/**
 * Title rows fill one cell each, or are narrower than the header and end at a blank row.
 * A header does not begin with a number.
 */
function countTitleRows(records: CsvRecord[]): number {
  let widest = 0
  let areAllSingleCells = true
  for (const [index, { cells, blanksBefore }] of records.slice(0, MAX_TITLE_ROWS).entries()) {
    const [firstCell = '', secondCell = ''] = cells
    const width = filledWidth(cells)
    const followsBlank = blanksBefore > 0
    const hasRowsBelow = index < records.length - 1
    const looksLikeHeader =
      width > widest && width > 1 && !NUMBER_CELL.test(firstCell) && (hasRowsBelow || followsBlank)
    // A space after the delimiter suggests one column of names such as "Doe, Jane", not a header.
    const followsTitle = followsBlank || (areAllSingleCells && !secondCell.startsWith(' '))
    if (index > 0 && looksLikeHeader && followsTitle) {
      return index
    }
    const isComment = firstCell.startsWith('# ') && cells.length !== records.at(-1)?.cells.length
    areAllSingleCells &&= width <= 1 || isComment
    widest = Math.max(widest, isComment ? 1 : width)
  }
  return 0
}

function hasNumbers({ cells }: CsvRecord): boolean {
  return cells.some((cell) => NUMERIC_CELL.test(cell))
}

/** A stray quote in TSV can swallow the rows up to the next quote. */
function mayHoldRows(cell: string): boolean {
  return cell.includes('\n') && cell.includes('\t')
}
