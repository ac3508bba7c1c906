import {
  getOwn,
  isContainer,
  isObject,
  mapMembers,
  type Value,
  type ValueObject,
} from '../core/value'

/**
 * Turns each array of objects with the same keys into `{columns, rows}`,
 * which is the usual way to make JSON say its keys once.
 */
export function columnar(value: Value): Value {
  if (!isContainer(value)) {
    return value
  }
  if (Array.isArray(value) && value.length > 1 && isObject(value[0])) {
    const columns = Object.keys(value[0])
    if (columns.length > 0 && value.every((row) => hasExactKeys(row, columns))) {
      const rows = value.map((row) => columns.map((name) => columnar(getOwn(row, name) ?? null)))
      return { columns, rows }
    }
  }
  return mapMembers(value, columnar)
}

function hasExactKeys(row: Value, keys: string[]): row is ValueObject {
  return (
    isObject(row) &&
    Object.keys(row).length === keys.length &&
    keys.every((key) => Object.hasOwn(row, key))
  )
}
