import { NUMBER_PATTERN, readNumber } from '../core/number'
import { type Path, parseDotted } from '../core/path'
import type { Value, ValueObject } from '../core/value'
import { cellsAt, comparerTo } from './cell'

/** An array, or an object whose members are rows. */
export type Rows = Value[] | ValueObject

/** A path segment such as `id=b`, which picks rows by a cell. */
export interface Selector {
  /** As it was written. */
  columnName: string
  column: Path
  wanted: string
  matches(row: Value | undefined): boolean
}

/** Gives the index or key of every row that a selector matches. */
export type RowFinder = (rows: Rows, selector: Selector) => string[]

/** Undefined if the segment does not have the form `column=value`. */
export function readSelector(segment: string): Selector | undefined {
  const equals = segment.indexOf('=')
  if (equals <= 0) {
    return undefined
  }
  const columnName = segment.slice(0, equals)
  const column = parseDotted(columnName)
  const wanted = segment.slice(equals + 1)
  const compare = comparerTo(wanted)
  const isWanted = (cell: Value): boolean => compare(cell) === 0
  return { columnName, column, wanted, matches: (row) => cellsAt(row, column).some(isWanted) }
}

/** Finds rows by looking at each one. */
export function scanRows(rows: Rows, { matches }: Selector): string[] {
  if (!Array.isArray(rows)) {
    return Object.keys(rows).filter((key) => matches(rows[key]))
  }
  const indexes: string[] = []
  rows.forEach((row, index) => {
    if (matches(row)) {
      indexes.push(String(index))
    }
  })
  return indexes
}

/** What a matching cell can print as: `id=1.0` matches the string `1.0` and the number 1. */
export function textsMatching(wanted: string): string[] {
  const asNumber = NUMBER_PATTERN.test(wanted) ? String(readNumber(wanted)) : wanted
  return asNumber === wanted ? [wanted] : [wanted, asNumber]
}
