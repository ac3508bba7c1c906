import { isContainer, isObject, type Value, type ValueObject } from '../core/value'

/** A table's column. It has a group of its own if its cells are objects. */
export interface Column {
  name: string
  group: Column[] | undefined
}

/**
 * The columns of rows that make a table: objects with the same keys, and no array in them (spec
 * §9.3).
 */
export function columnsOfRows(rows: Value[]): Column[] | undefined {
  const columns = columnsOfRow(rows[0])
  return columns && rows.every((row) => fitsColumns(row, columns)) ? columns : undefined
}

/** The columns of an object whose two or more entries make a table. */
export function columnsOfEntries(object: ValueObject): Column[] | undefined {
  let entries = 0
  // Most objects have a member that is no object, so this ends early, having allocated nothing.
  for (const key in object) {
    if (!isObject(object[key])) {
      return undefined
    }
    entries++
  }
  return entries >= 2 ? columnsOfRows(Object.values(object)) : undefined
}

function columnsOfRow(row: Value | undefined): Column[] | undefined {
  if (!isObject(row)) {
    return undefined
  }
  const columns: Column[] = []
  for (const name in row) {
    const cell = row[name]
    const group = columnsOfRow(cell)
    if (isContainer(cell) && !group) {
      return undefined
    }
    columns.push({ name, group })
  }
  return columns.length > 0 ? columns : undefined
}

function fitsColumns(row: Value | undefined, columns: Column[]): boolean {
  if (!isObject(row)) {
    return false
  }
  let index = 0
  let isInOrder = true
  for (const key in row) {
    const column = columns[index++]
    isInOrder &&= column?.name === key
    if (!column || (isInOrder && !fitsColumn(row[key], column))) {
      return false
    }
  }
  if (index !== columns.length) {
    return false
  }
  return (
    isInOrder ||
    columns.every(
      (column) => Object.hasOwn(row, column.name) && fitsColumn(row[column.name], column),
    )
  )
}

function fitsColumn(cell: Value | undefined, { group }: Column): boolean {
  return group ? fitsColumns(cell, group) : !isContainer(cell)
}
