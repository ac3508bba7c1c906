import {
  isContainer,
  isObject,
  mapMembers,
  setOwn,
  type Value,
  type ValueObject,
} from '../core/value'
import { readJson, writeJson } from '../formats/json'
import { type Column, parseColumns, spellColumn, spellColumns } from './columns'
import { ABSENT, type Feature, malformed } from './notation'

// TOON has tables of its own, but only of primitives. So there a packed table has no `_cols`: its rows are uniform
// objects whose keys are the columns, and a cell that is not a primitive is JSON text.

const JSON_START = /^~*[[{]/
/** TOON rows cannot leave out their last cells, so a sparse table keeps its `_cols`. */
const MAX_CELLS_PER_VALUE = 4

export function toNative(value: Value, used: Set<Feature>): Value {
  // These describe `_cols`, and come back wherever a column list is still written.
  for (const feature of ['cols', 'group', 'list'] as const) {
    used.delete(feature)
  }
  return layOut(value, used)
}

function layOut(value: Value, used: Set<Feature>): Value {
  if (!isContainer(value)) {
    return value
  }
  const inside = (member: Value): Value => layOut(member, used)
  if (!isObject(value) || !Object.hasOwn(value, '_cols')) {
    return mapMembers(value, inside)
  }
  const { _cols, _rows, ...stated } = value as { _cols: string; _rows: Value[] | ValueObject }
  const columns = parseColumns(_cols)
  const rows = Object.values(_rows)
  if (!areFlat(columns, rows)) {
    noteColumns(columns, used.add('cols'))
    return mapMembers(value, inside)
  }
  const layout = layoutOf(columns, rows, used.add('rows'))
  return {
    ...(mapMembers(stated, inside) as ValueObject),
    _rows: mapMembers(_rows, (row) => nativeRow(row as Value[], layout, used)),
  }
}

export function fromNative(value: Value, tally: { values: number }): Value {
  if (!isContainer(value)) {
    return value
  }
  const inside = (member: Value): Value => fromNative(member, tally)
  if (!isObject(value) || !Object.hasOwn(value, '_rows') || Object.hasOwn(value, '_cols')) {
    return mapMembers(value, inside)
  }
  const { _rows, ...stated } = value
  if (!isContainer(_rows)) {
    throw malformed('_rows holds no rows')
  }
  const [first = {}] = Object.values(_rows)
  const cellsOf = (row: Value | undefined, model: Value): Value[] => {
    if (
      !isObject(row) ||
      !isObject(model) ||
      Object.keys(row).length !== Object.keys(model).length
    ) {
      throw malformed('the rows of a table without _cols differ')
    }
    return Object.keys(model).map((key) => {
      const cell = Object.hasOwn(row, key) ? row[key] : undefined
      if (cell === undefined || isContainer(cell) || isContainer(model[key])) {
        return cellsOf(cell, model[key]!)
      }
      if (typeof cell !== 'string' || !JSON_START.test(cell)) {
        return cell
      }
      return cell.startsWith(ABSENT) ? cell.slice(1) : readJson(cell, tally)
    })
  }
  const rows = mapMembers(_rows, (row) => cellsOf(row, first))
  return {
    ...(mapMembers(stated, inside) as ValueObject),
    _cols: spellColumns(columnsOf(first as ValueObject)),
    _rows: rows,
  }
}

type Layout = { key: string; group?: Layout }[]

function areFlat(columns: Column[], rows: (Value | undefined)[]): rows is Value[][] {
  if (columns.length === 0 || !rows.every(Array.isArray)) {
    return false
  }
  return (
    rows.length * columns.length <=
    MAX_CELLS_PER_VALUE * rows.reduce((sum, row) => sum + row.length, 0)
  )
}

/** An object that every row has becomes a nested field group. */
function layoutOf(columns: Column[], rows: Value[][], used: Set<Feature>): Layout {
  return columns.map((column, index) => {
    const cells = column.inner && !column.isList ? rows.map((row) => row[index]) : undefined
    if (cells && areFlat(column.inner!, cells)) {
      return {
        key: spellColumn({ name: column.name }),
        group: layoutOf(column.inner!, cells, used),
      }
    }
    noteColumns([column], used)
    return { key: spellColumn(column) }
  })
}

function noteColumns(columns: Column[], used: Set<Feature>): void {
  for (const { inner, isList } of columns) {
    if (inner) {
      noteColumns(inner, used.add(isList ? 'list' : 'group'))
    }
  }
}

function noteTablesIn(cell: Value, used: Set<Feature>): void {
  if (!isContainer(cell)) {
    return
  }
  if (isObject(cell) && Object.hasOwn(cell, '_cols')) {
    noteColumns(parseColumns(cell._cols as string), used.add('cols'))
  }
  for (const member of Object.values(cell)) {
    noteTablesIn(member, used)
  }
}

function nativeRow(row: Value[], layout: Layout, used: Set<Feature>): ValueObject {
  const object: ValueObject = {}
  for (const [index, { key, group }] of layout.entries()) {
    let cell = index < row.length ? row[index]! : ABSENT
    if (group) {
      cell = nativeRow(cell as Value[], group, used)
    } else if (isContainer(cell)) {
      noteTablesIn(cell, used.add('json'))
      cell = writeJson(cell)
    } else if (typeof cell === 'string' && JSON_START.test(cell)) {
      used.add('escapedCell')
      cell = ABSENT + cell
    }
    setOwn(object, key, cell)
  }
  return object
}

function columnsOf(row: ValueObject): Column[] {
  return Object.entries(row).map(([key, cell]) => {
    const [column, extra] = parseColumns(key)
    if (!column || extra) {
      throw malformed('a field name is not one column')
    }
    return isObject(cell) ? { name: column.name, inner: columnsOf(cell) } : column
  })
}
