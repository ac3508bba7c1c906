import { type Path, parseDotted } from '../core/path'
import { isContainer, type Value, type ValueObject } from '../core/value'
import { cellsAt, memberOf } from './cell'
import { type Rows, readSelector, textsMatching } from './selector'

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
  if (memberOf(rows, segment) !== undefined) {
    return segment
  }
  const selector = readSelector(segment)
  if (!selector) {
    return undefined
  }
  const index = indexOf(rows, selector.columnName)
  const candidates = textsMatching(selector.wanted).flatMap((text) => index.get(text) ?? [])
  const matches = [...new Set(candidates)].filter((key) => selector.matches(memberOf(rows, key)))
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
