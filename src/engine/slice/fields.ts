import { type Path, parseDotted } from '../core/path'
import { getOwn, isContainer, isObject, setOwn, type Value, type ValueObject } from '../core/value'
import { isKeyedTable } from './rows'

/** The names wanted under a value, in order; null keeps all of it. */
type FieldTree = Map<string, FieldTree | null>

/** Keeps the named fields, reaching through arrays and through the entries of keyed tables. */
export function fieldPicker(fields: string[]): (value: Value) => Value {
  const root: FieldTree = new Map()
  for (const path of fields.map(parseDotted)) {
    addField(root, path)
  }
  return (value) => pick(value, root)
}

/**
 * The fields that reach nothing. A field under an empty array or a null may exist, so it is not
 * listed.
 */
export function unknownFields(value: Value, fields: string[]): string[] {
  return fields.filter((field) => findField(value, parseDotted(field), 0) === 'missing')
}

function addField(tree: FieldTree, path: Path): void {
  let parent = tree
  for (const [index, key] of path.entries()) {
    if (index === path.length - 1) {
      parent.set(key, null)
      return
    }
    const existing = parent.get(key)
    if (existing === null) {
      // An ancestor of this field is kept whole.
      return
    }
    const child: FieldTree = existing ?? new Map()
    parent.set(key, child)
    parent = child
  }
}

function pick(value: Value, wanted: FieldTree): Value {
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
      setOwn(picked, key, pick(value[key] as Value, wanted))
    }
  }
  return picked
}

function findField(value: Value, path: Path, from: number): 'found' | 'missing' | 'undecided' {
  const key = path[from]
  if (key === undefined) {
    return 'found'
  }
  if (value === null) {
    return 'undecided'
  }
  const child = isObject(value) ? getOwn(value, key) : undefined
  if (child !== undefined) {
    return findField(child, path, from + 1)
  }
  if (!Array.isArray(value) && !isKeyedTable(value)) {
    return 'missing'
  }
  const rows: Value[] = Array.isArray(value) ? value : Object.values(value)
  let isMissing = false
  for (const row of rows) {
    const result = findField(row, path, from)
    if (result === 'found') {
      return result
    }
    isMissing ||= result === 'missing'
  }
  return isMissing ? 'missing' : 'undecided'
}
