import { parseDotted } from '../core/path'
import { getOwn, isContainer, isObject, setOwn, type Value, type ValueObject } from '../core/value'
import { isKeyedTable } from './rows'

/** The names wanted under a value, in order; null keeps all of it. */
type Wanted = Map<string, Wanted | null>

/** Keeps the named fields, reaching through arrays and through the entries of keyed tables. */
export function picker(fields: string[]): (value: Value) => Value {
  const root: Wanted = new Map()
  for (const path of fields.map(parseDotted)) {
    let wanted: Wanted | null = root
    for (const [index, key] of path.entries()) {
      if (!wanted) {
        break
      }
      if (index === path.length - 1) {
        wanted.set(key, null)
      } else if (!wanted.has(key)) {
        wanted.set(key, new Map())
      }
      wanted = wanted.get(key) ?? null
    }
  }
  return (value) => pick(value, root)
}

/** The fields that reach nothing. Under an empty array or a null there is no telling, so those are not unknown. */
export function unknownFields(value: Value, fields: string[]): string[] {
  return fields.filter((field) => reach(value, parseDotted(field), 0) === 'missing')
}

function pick(value: Value, wanted: Wanted): Value {
  if (Array.isArray(value)) {
    return value.map((item) => pick(item, wanted))
  }
  if (!isObject(value)) {
    return value
  }
  const picked: ValueObject = {}
  let hasAny = false
  for (const [key, inner] of wanted) {
    const child = getOwn(value, key)
    if (child === undefined) {
      continue
    }
    hasAny = true
    if (!inner) {
      setOwn(picked, key, child)
    } else if (child === null || isContainer(child)) {
      setOwn(picked, key, pick(child, inner))
    }
  }
  if (!hasAny && isKeyedTable(value)) {
    for (const key in value) {
      setOwn(picked, key, pick(value[key]!, wanted))
    }
  }
  return picked
}

function reach(
  value: Value,
  path: readonly string[],
  from: number,
): 'found' | 'missing' | 'no telling' {
  if (from === path.length) {
    return 'found'
  }
  if (value === null) {
    return 'no telling'
  }
  const child = isObject(value) ? getOwn(value, path[from]!) : undefined
  if (child !== undefined) {
    return reach(child, path, from + 1)
  }
  const rows = Array.isArray(value) ? value : isKeyedTable(value) ? Object.values(value) : undefined
  if (!rows) {
    return 'missing'
  }
  let isMissing = false
  for (const row of rows) {
    const result = reach(row, path, from)
    if (result === 'found') {
      return result
    }
    isMissing ||= result === 'missing'
  }
  return isMissing ? 'missing' : 'no telling'
}
