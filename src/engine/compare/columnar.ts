import { isContainer, isObject, mapMembers, type Value } from '../core/value'

/** Each array of objects with the same keys as `{columns, rows}`: the usual way to make JSON say its keys once. */
export function columnar(value: Value): Value {
  if (!isContainer(value)) {
    return value
  }
  const columns =
    Array.isArray(value) && value.length > 1 && isObject(value[0]) ? Object.keys(value[0]) : []
  const fits = (row: Value): boolean =>
    isObject(row) &&
    Object.keys(row).length === columns.length &&
    columns.every((name) => Object.hasOwn(row, name))
  if (!Array.isArray(value) || columns.length === 0 || !value.every(fits)) {
    return mapMembers(value, columnar)
  }
  return {
    columns,
    rows: value.filter(isObject).map((row) => columns.map((name) => columnar(row[name]!))),
  }
}
