import Papa from 'papaparse'
import { MAX_VALUES } from '../core/limits'
import { Problem, tooManyValues } from '../core/problem'
import { placeOf } from '../core/text'

export interface CsvRecord {
  cells: string[]
  /** Where it begins in the text. */
  offset: number
  /** Blank rows between it and the record before. */
  blanksBefore: number
}

const SAMPLE_LENGTH = 32_000
const SAMPLE_ROWS = 60
/** Empty cells that trail a row are no values, but they still take time and memory. */
const MAX_CELLS = 2 * MAX_VALUES

/** The rows that are not blank. Lines must end in LF or CRLF. */
export function recordsOf(
  text: string,
  delimiter: string,
  hasQuotes: boolean,
  maxRows = 0,
): CsvRecord[] {
  const records: CsvRecord[] = []
  let [offset, blanksBefore, cellCount] = [0, 0, 0]
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    quoteChar: hasQuotes ? '"' : '\0',
    fastMode: false,
    preview: maxRows,
    step({ data: cells, meta: { cursor } }) {
      if (cells.at(-1)?.endsWith('\r') && text.startsWith('\r\n', cursor - 2)) {
        cells.push(cells.pop()!.slice(0, -1))
      }
      if (cells.every((cell) => cell.trim() === '') && !text.startsWith('""\n', offset)) {
        blanksBefore++
      } else {
        cellCount += cells.length + 1
        if (cellCount > MAX_CELLS) {
          throw tooManyValues()
        }
        records.push({ cells, offset, blanksBefore })
        blanksBefore = 0
      }
      offset = cursor
    },
  })
  return records
}

/** The delimiter that gives most rows one width of two or more; the earlier wins a tie. */
export function sniffDelimiter(
  text: string,
  candidates: string[],
): { delimiter: string; rows: CsvRecord[]; agreeing: number } | undefined {
  const sample = text.slice(0, SAMPLE_LENGTH)
  const results = candidates.map((delimiter) => {
    const rows = recordsOf(sample, delimiter, true, SAMPLE_ROWS)
    const widths = new Map<number, number>()
    for (const { cells } of rows) {
      if (cells.length > 1) {
        widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1)
      }
    }
    const [width = 0, agreeing = 0] = [...widths].sort((a, b) => b[1] - a[1])[0] ?? []
    return { delimiter, rows, agreeing, width }
  })
  return results
    .filter(({ agreeing }) => agreeing > 0)
    .sort((a, b) => b.agreeing - a.agreeing || b.width - a.width)[0]
}

/** The first quoted cell that does not end as one. Papa Parse would read on, and join the rows that follow into it. */
export function quoteFault(text: string, delimiter: string): Problem | undefined {
  for (let open = text.indexOf('"'); open >= 0; open = text.indexOf('"', open + 1)) {
    if (open > 0 && text[open - 1] !== delimiter && text[open - 1] !== '\n') {
      continue
    }
    let close = text.indexOf('"', open + 1)
    while (close >= 0 && text[close + 1] === '"') {
      close = text.indexOf('"', close + 2)
    }
    let next = close + 1
    while (text[next] === ' ' || text[next] === '\r') {
      next++
    }
    if (close < 0 || (next < text.length && text[next] !== delimiter && text[next] !== '\n')) {
      const detail =
        close < 0
          ? 'A quoted cell is never closed.'
          : 'A cell begins with a quote, but does not end at its closing quote.'
      return new Problem('invalid-csv', detail, {
        ...placeOf(text, open),
        hint: 'Quote the whole cell, and write a quote inside it as "".',
      })
    }
    open = close
  }
  return undefined
}
