import { NUMBER_PATTERN, readNumber } from '../core/number'
import { type Path, parseDotted } from '../core/path'
import { getOwn, isContainer, type Value, type ValueObject } from '../core/value'
import { cellsAt, comparerTo, isIndex } from './cell'

type Rows = Value[] | ValueObject

/** For each column that was asked for, the keys of the rows by the text of their cells. */
const indexes = new WeakMap<Rows, Map<string, Map<string, string[]>>>()

/**
 * As `locate`, but undefined where that would throw. It is for looking up many paths in one value:
 * it words no error, and indexes a table the first time that an `id=…` segment picks from it.
 */
export function tryLocate(root: Value, segments: Path): { value: Value; path: Path } | undefined {
  let value = root
  const path: string[] = []
  for (const segment of segments) {
    const key = isContainer(value) ? keyIn(value, segment) : undefined
    if (key === undefined) {
      return undefined
    }
    value = (value as ValueObject)[key] as Value
    path.push(key)
  }
  return { value, path }
}

function keyIn(rows: Rows, segment: string): string | undefined {
  const isThere = Array.isArray(rows)
    ? isIndex(segment) && Number(segment) < rows.length
    : getOwn(rows, segment) !== undefined
  if (isThere) {
    return segment
  }
  const equals = segment.indexOf('=')
  if (equals <= 0) {
    return undefined
  }
  const column = segment.slice(0, equals)
  const wanted = segment.slice(equals + 1)
  const index = indexOf(rows, column)
  // A number cell also matches other spellings of its value, such as 1.0 for 1.
  const spellings = NUMBER_PATTERN.test(wanted) ? [wanted, String(readNumber(wanted))] : [wanted]
  const compare = comparerTo(wanted)
  const columnPath = parseDotted(column)
  const matches = [...new Set(spellings.flatMap((text) => index.get(text) ?? []))].filter((key) =>
    cellsAt((rows as ValueObject)[key], columnPath).some((cell) => compare(cell) === 0),
  )
  return matches.length === 1 ? matches[0] : undefined
}

function indexOf(rows: Rows, column: string): Map<string, string[]> {
  const byColumn = indexes.get(rows) ?? new Map<string, Map<string, string[]>>()
  indexes.set(rows, byColumn)
  let index = byColumn.get(column)
  if (!index) {
    index = new Map()
    const path = parseDotted(column)
    for (const [key, row] of Object.entries(rows)) {
      for (const cell of cellsAt(row, path).filter((each) => !isContainer(each))) {
        const keys = index.get(String(cell)) ?? []
        keys.push(key)
        index.set(String(cell), keys)
      }
    }
    byColumn.set(column, index)
  }
  return index
}
