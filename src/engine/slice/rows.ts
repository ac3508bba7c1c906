import { type Path, spellPath } from '../core/path'
import { isObject, type Value, type ValueObject } from '../core/value'

/** A row with its index or key in the input. */
export type Row = [key: string, value: Value]

/** An array's elements, or the entries of an object of objects. */
export function rowsOf(value: Value): Row[] | undefined {
  if (Array.isArray(value)) {
    return value.map((item, index) => [String(index), item])
  }
  if (!isObject(value)) {
    return undefined
  }
  const entries = Object.entries(value)
  return entries.every(([, entry]) => isObject(entry)) ? entries : undefined
}

/** An object of objects that are alike. One whose members are unlike, such as `{spec, status}`, is a record. */
export function isKeyedTable(value: Value): value is Record<string, ValueObject> {
  if (!isObject(value)) {
    return false
  }
  const names = new Set<string>()
  let [entries, cells] = [0, 0]
  for (const key in value) {
    const entry = value[key]
    if (!isObject(entry)) {
      return false
    }
    entries++
    for (const name in entry) {
      names.add(name)
      cells++
    }
  }
  return entries >= 2 && cells >= 1.5 * names.size && cells > 0
}

/** The first paths under a value that hold rows, nearest first. */
export function rowPaths(value: Value, base: Path): string[] {
  const found: string[] = []
  const queue: [Value, Path][] = [[value, base]]
  for (const [item, path] of queue) {
    if (Array.isArray(item) || isKeyedTable(item)) {
      found.push(spellPath(path))
    } else if (isObject(item) && queue.length < 1000) {
      for (const [key, child] of Object.entries(item).slice(0, 1000)) {
        queue.push([child, [...path, key]])
      }
    }
  }
  return found.slice(0, 10)
}
