import { type Path, spellPath } from '../core/path'
import { isObject, type Value, type ValueObject } from '../core/value'

/** The rows of an array, or of a keyed table with their keys. */
export interface Rows {
  values: Value[]
  keys?: string[]
}

/** Objects are alike if each field name occurs in this many of them, on average. */
const MIN_USES_PER_FIELD = 1.5
// Limits on the search for paths that hold rows, which only feeds a hint.
const MAX_SEARCHED_VALUES = 1000
const MAX_SUGGESTED_PATHS = 10

/** An array's elements, or the entries of an object of objects. */
export function rowsOf(value: Value): Rows | undefined {
  if (Array.isArray(value)) {
    return { values: value }
  }
  if (!isObject(value)) {
    return undefined
  }
  const values = Object.values(value)
  return values.every(isObject) ? { values, keys: Object.keys(value) } : undefined
}

/**
 * An object of objects that are alike. One whose members are unlike, such as `{spec, status}`, is a
 * record.
 */
export function isKeyedTable(value: Value): value is Record<string, ValueObject> {
  if (!isObject(value)) {
    return false
  }
  // This is asked of every row, and most are turned down here before anything is allocated.
  for (const key in value) {
    if (!isObject(value[key])) {
      return false
    }
  }
  const names = new Set<string>()
  let entries = 0
  let cells = 0
  for (const key in value) {
    const entry = value[key] as ValueObject
    entries++
    for (const name in entry) {
      names.add(name)
      cells++
    }
  }
  return entries >= 2 && cells >= MIN_USES_PER_FIELD * names.size && cells > 0
}

/** The first paths under a value that hold rows, nearest first. */
export function rowPaths(value: Value, base: Path): string[] {
  const found: string[] = []
  const queue = [{ item: value, path: base }]
  for (const { item, path } of queue) {
    if (Array.isArray(item) || isKeyedTable(item)) {
      found.push(spellPath(path))
    } else if (isObject(item) && queue.length < MAX_SEARCHED_VALUES) {
      for (const [key, child] of Object.entries(item).slice(0, MAX_SEARCHED_VALUES)) {
        queue.push({ item: child, path: [...path, key] })
      }
    }
  }
  return found.slice(0, MAX_SUGGESTED_PATHS)
}
