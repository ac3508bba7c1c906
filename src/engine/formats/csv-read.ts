import { MAX_VALUES } from '../core/limits'
import { Problem, tooManyValues } from '../core/problem'
import { placeOf, plural, quoted, withLineFeeds } from '../core/text'
import { setOwn, type Value, type ValueObject } from '../core/value'
import { type CsvRecord, quoteFault, recordsOf, sniffDelimiter } from './csv-records'
import { showsDecimalComma, typeColumn } from './csv-types'
import type { Notes, ReadSettings } from './format'

export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*(?=\r?\n|$)/i
const NAMES: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'pipes',
}
const MAX_TITLE_ROWS = 20

/** CSV and TSV as spreadsheets and people save them. `expected` is the delimiter that the label implies. */
export function readDelimited(
  source: string,
  expected: ',' | '\t',
  settings: ReadSettings,
  notes: Notes,
): Value {
  let text = withLineFeeds(source)
  const declared = SEPARATOR_LINE.exec(text)?.[1]
  text = text.replace(SEPARATOR_LINE, '')
  const delimiter =
    declared ??
    sniffDelimiter(
      text,
      [expected, ...Object.keys(NAMES).reverse()].filter(
        (sign) => sign !== '|' || !text.includes(expected),
      ),
    )?.delimiter ??
    expected
  if (delimiter !== expected) {
    notes.push(`read ${NAMES[delimiter] ?? quoted(delimiter)} as the delimiter`)
  }

  const fault = quoteFault(text, delimiter)
  if (fault && delimiter !== '\t') {
    throw fault
  }
  if (fault) {
    notes.push('read quotes as text')
  }
  const records = recordsOf(text, delimiter, !fault)

  const titleRows = countTitleRows(records)
  if (titleRows > 0) {
    notes.push(
      `skipped ${plural(titleRows, 'title row')} above the header: ${quoted(records[0]!.cells[0]!)}`,
    )
  }
  const [header, ...below] = records.slice(titleRows)
  if (!header) {
    throw new Problem('invalid-csv', 'There is no header row.')
  }
  const blanks = below.reduce((sum, { blanksBefore }) => sum + blanksBefore, 0)
  if (blanks > 0) {
    notes.push(`skipped ${plural(blanks, 'blank row')}`)
  }
  const rows = below.filter(
    ({ cells }) => cells.length < 2 || cells.some((cell, index) => cell !== header.cells[index]),
  )
  if (rows.length < below.length) {
    notes.push(`skipped ${plural(below.length - rows.length, 'repeat')} of the header`)
  }

  const width = filledWidth(header.cells)
  for (const row of rows) {
    assertWidth(text, row, width, header.cells.length)
  }
  if (rows.length * (width + 1) >= MAX_VALUES) {
    throw tooManyValues()
  }

  notes.push(...doubtsAbout(header, rows))

  const isSpaced = width > 1 && header.cells.slice(1, width).every((cell) => cell.startsWith(' '))
  if (isSpaced) {
    notes.push('trimmed the spaces around cells')
  }
  const tidy = (cell: string): string =>
    isSpaced ? cell.trim().replace(/^"([^"]*)"$/, '$1') : cell
  const locale = {
    delimiter,
    hasDecimalComma: delimiter !== ',' && rows.some(({ cells }) => cells.some(showsDecimalComma)),
  }
  const objects = rows.map((): ValueObject => ({}))
  const names = new Set<string>()
  const fullWidth = rows.reduce((widest, { cells }) => Math.max(widest, filledWidth(cells)), width)
  if (rows.length * fullWidth >= MAX_VALUES) {
    throw tooManyValues()
  }
  for (let index = 0; index < fullWidth; index++) {
    const cells = rows.map((row) => tidy(row.cells[index] ?? ''))
    const given = tidy(header.cells[index] ?? '').trim()
    if (given === '' && cells.every((cell) => cell.trim() === '')) {
      continue
    }
    let name = given || `column_${index + 1}`
    while (names.has(name)) {
      name = `${name}_${index + 1}`
    }
    if (name !== given) {
      notes.push(
        `named column ${index + 1} ${quoted(name)}, as its name is ${given ? 'taken' : 'empty'}`,
      )
    }
    names.add(name)
    const values = settings.types === 'text' ? cells : typeColumn(name, cells, locale, notes)
    for (const [row, object] of objects.entries()) {
      setOwn(object, name, values[row]!)
    }
  }
  return objects
}

/** Titles fill one cell each, or are narrower than the header and end at a blank row. A header does not begin with a number. */
function countTitleRows(records: CsvRecord[]): number {
  let [widest, areSingle] = [0, true]
  for (const [index, { cells, blanksBefore }] of records.slice(0, MAX_TITLE_ROWS).entries()) {
    const width = filledWidth(cells)
    const isHeader =
      width > widest &&
      width > 1 &&
      !/^-?\d[\d.,]*$/.test(cells[0]!) &&
      index < records.length - 1 + Math.min(blanksBefore, 1)
    // A column of "Doe, Jane" is no title over a header.
    const isSetOff = blanksBefore > 0 || (areSingle && !cells[1]?.startsWith(' '))
    if (index > 0 && isHeader && isSetOff) {
      return index
    }
    const isComment = cells[0]!.startsWith('# ') && cells.length !== records.at(-1)!.cells.length
    areSingle &&= width <= 1 || isComment
    widest = Math.max(widest, isComment ? 1 : width)
  }
  return 0
}

/** Rows that may be no data. They are kept, since dropping one on a guess would lose a value. */
function doubtsAbout(header: CsvRecord, [first, ...others]: CsvRecord[]): Notes {
  if (!first) {
    return ['there is a header but no rows']
  }
  const hasDigits = ({ cells }: CsvRecord): boolean =>
    cells.some((cell) => /^[-\d.,]*\d$/.test(cell))
  const doubts: [boolean, string][] = [
    [
      hasDigits(header),
      `took the row that begins ${quoted(header.cells[0]!, 20)} as the header, although it holds numbers`,
    ],
    [
      others.length > 1 && !hasDigits(first) && others.every(hasDigits),
      'kept the first row as data, although it looks like units or a second header',
    ],
    [
      [first, ...others].some(({ cells }) =>
        cells.some((cell) => cell.includes('\n') && cell.includes('\t')),
      ),
      'read a quoted cell across lines, although it holds tabs',
    ],
    [
      /^(grand |sub)?(totals?|sum)\b/i.test(others.at(-1)?.cells.find(Boolean) ?? ''),
      'kept the last row as data, although it looks like a total',
    ],
  ]
  return doubts.flatMap(([holds, doubt]) => (holds ? doubt : []))
}

function filledWidth(cells: string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1
}

function assertWidth(
  text: string,
  { cells, offset }: CsvRecord,
  namedWidth: number,
  headerWidth: number,
): void {
  const isShort = cells.length < namedWidth
  if (!isShort && filledWidth(cells) <= headerWidth) {
    return
  }
  const hint = isShort
    ? 'Add a delimiter for each empty cell. If this is a note or the file was cut, remove the line.'
    : 'Quote the cell that holds the delimiter, with no space before its quote. Or name every column in the header; if a title stands above it, put a blank line between them.'
  const detail = `The row ${quoted(cells.slice(0, 20).join(','), 40)} has ${plural(cells.length, 'cell')}, but the header has ${namedWidth}.`
  throw new Problem('invalid-csv', detail, { ...placeOf(text, offset), hint })
}
