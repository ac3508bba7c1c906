import { MAX_VALUES } from '../core/limits'
import { Problem, tooManyValues } from '../core/problem'
import { placeOf, plural, quoted, withLineFeeds } from '../core/text'
import { setOwn, type Value, type ValueObject } from '../core/value'
import { type CsvRecord, filledWidth, quoteFault, recordsOf, sniffDelimiter } from './csv-records'
import { type CsvTable, doubtsAbout, findTable } from './csv-table'
import { showsDecimalComma, typeColumn } from './csv-types'
import type { Notes, ReadSettings } from './format'

/** Excel's way to name the delimiter: a first line such as `sep=;`. */
export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*(?=\r?\n|$)/i
const DELIMITER_PLURALS: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'pipes',
}
/** In order of preference, when two split the text equally well. */
const DELIMITERS = ['|', '\t', ';', ',']

/**
 * CSV and TSV as spreadsheets and people save them. `expected` is the delimiter that the label
 * implies.
 */
export function readDelimited(
  source: string,
  expected: ',' | '\t',
  settings: ReadSettings,
  notes: Notes,
): Value {
  const whole = withLineFeeds(source)
  const text = whole.replace(SEPARATOR_LINE, '')
  const delimiter = SEPARATOR_LINE.exec(whole)?.[1] ?? guessDelimiter(text, expected)
  if (delimiter !== expected) {
    notes.push(`read ${DELIMITER_PLURALS[delimiter] ?? quoted(delimiter)} as the delimiter`)
  }

  const table = findTable(readRecords(text, delimiter, notes), notes)
  const { header, rows } = table
  const namedWidth = filledWidth(header.cells)
  for (const row of rows) {
    assertWidth(text, row, namedWidth, header.cells.length)
  }
  if (rows.length * (namedWidth + 1) >= MAX_VALUES) {
    throw tooManyValues()
  }
  notes.push(...doubtsAbout(table))

  const locale = {
    delimiter,
    hasDecimalComma: delimiter !== ',' && rows.some(({ cells }) => cells.some(showsDecimalComma)),
  }
  const objects = rows.map((): ValueObject => ({}))
  for (const { name, cells } of columnsOf(table, notes)) {
    const values = settings.types === 'text' ? cells : typeColumn(name, cells, locale, notes)
    for (const [row, object] of objects.entries()) {
      setOwn(object, name, values[row] ?? null)
    }
  }
  return objects
}

function guessDelimiter(text: string, expected: string): string {
  // Pipes are common inside cells, so they count only when the expected delimiter is absent.
  const candidates = [expected, ...DELIMITERS].filter(
    (sign) => sign !== '|' || !text.includes(expected),
  )
  return sniffDelimiter(text, candidates)?.delimiter ?? expected
}

/**
 * Broken quoting is refused in CSV. TSV often has no quoting at all, so there the quotes are text.
 */
function readRecords(text: string, delimiter: string, notes: Notes): CsvRecord[] {
  const fault = quoteFault(text, delimiter)
  if (fault && delimiter !== '\t') {
    throw fault
  }
  if (fault) {
    notes.push('read quotes as text')
  }
  return recordsOf(text, delimiter, !fault)
}

/**
 * Yields one column at a time, so that a note on its name comes just before any note on its type.
 */
function* columnsOf(
  { header, rows }: CsvTable,
  notes: Notes,
): Generator<{ name: string; cells: string[] }> {
  const namedWidth = filledWidth(header.cells)
  const isSpaced =
    namedWidth > 1 && header.cells.slice(1, namedWidth).every((cell) => cell.startsWith(' '))
  if (isSpaced) {
    notes.push('trimmed the spaces around cells')
  }
  const tidy = (cell = ''): string => (isSpaced ? cell.trim().replace(/^"([^"]*)"$/, '$1') : cell)

  const width = rows.reduce((widest, { cells }) => Math.max(widest, filledWidth(cells)), namedWidth)
  if (rows.length * width >= MAX_VALUES) {
    throw tooManyValues()
  }
  const names = new Set<string>()
  for (let index = 0; index < width; index++) {
    const cells = rows.map((row) => tidy(row.cells[index]))
    const given = tidy(header.cells[index]).trim()
    if (given === '' && cells.every((cell) => cell.trim() === '')) {
      continue
    }
    const name = uniqueName(given, index + 1, names)
    if (name !== given) {
      const reason = given ? 'taken' : 'empty'
      notes.push(`named column ${index + 1} ${quoted(name)}, as its name is ${reason}`)
    }
    names.add(name)
    yield { name, cells }
  }
}

function uniqueName(given: string, position: number, taken: Set<string>): string {
  let name = given || `column_${position}`
  while (taken.has(name)) {
    name = `${name}_${position}`
  }
  return name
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
  const excerpt = quoted(cells.slice(0, 20).join(','), 40)
  const detail = `The row ${excerpt} has ${plural(cells.length, 'cell')}, but the header has ${namedWidth}.`
  throw new Problem('invalid-csv', detail, { ...placeOf(text, offset), hint })
}
