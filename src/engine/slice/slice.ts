import { didYouMean } from '../core/nearest'
import { type Path, parseDotted, parsePath } from '../core/path'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer, isObject, type Value } from '../core/value'
import { cellsAt, namesIn } from './cell'
import { fieldPicker, unknownFields } from './fields'
import { locate, quotedPath } from './locate'
import { type NamedRows, namedRowIndexes } from './named-rows'
import { type ResumePoint, resume } from './resume'
import { type KeyedRow, rowPaths, rowsOf } from './rows'
import { type SortColumn, sortIndexes } from './sort'
import { type Condition, rowsPassing } from './where'

/** The options that choose a part of a value. */
export interface Slice {
  path?: string
  /** Rows chosen by id. Only a lens sets this. */
  members?: NamedRows
  where?: [field: string, Condition][]
  /** A name that begins with `-` sorts downwards. */
  sort?: string[]
  offset?: number
  limit?: number
  fields?: string[]
  /** Gives only what a budget left out at one place. Only a `next` link sets this. */
  resumeAt?: ResumePoint
}

/**
 * The result, and where in the input it came from, so that a cut can say how to ask for the rest.
 */
export interface Sliced {
  value: Value
  path: Path
  /** Set when row options chose the rows: their keys in the input, in the order chosen. */
  page?: { keys: string[]; offset: number }
  /** The rows that matched, before `offset` and `limit`. */
  rowsTotal?: number
  unknownFields: string[]
}

/** Applies `path`, `members`, `where`, `sort`, `offset`, `limit` and `fields`, in that order. */
export function applySlice(root: Value, slice: Slice): Sliced {
  const sliced = select(root, slice)
  return slice.resumeAt ? resume(sliced, slice.resumeAt) : sliced
}

/** Whether the rows stand in another order than the one chosen, as integer-like keys make them. */
export function hasLostOrder({ value, page }: Sliced): boolean {
  if (!page || !isObject(value)) {
    return false
  }
  return Object.keys(value).some((key, index) => key !== page.keys[index])
}

function select(root: Value, slice: Slice): Sliced {
  const { offset = 0, limit, fields = [] } = slice
  const { value, path } = locate(root, parsePath(slice.path ?? ''))
  if (!hasRowOptions(slice)) {
    const rowsTotal = Array.isArray(value) ? value.length : undefined
    const { pick, unknown } = pickerFor(value, fields)
    return { value: pick(value), path, rowsTotal, unknownFields: unknown }
  }

  const rows = rowsOf(value)
  if (!rows) {
    throw noRows(value, path)
  }
  const rowValues = rows.map((row) => row.value)
  // Checked against all rows, so that a page on which no row has an optional field is no error.
  const { pick, unknown } = pickerFor(rowValues, fields)
  const indexes = slice.members
    ? namedRowIndexes(rows, slice.members, !Array.isArray(value))
    : rows.map((_row, index) => index)
  const matched = filterAndSort(rowValues, indexes, slice)
  const end = limit === undefined ? undefined : offset + limit
  const page = matched.slice(offset, end).map((index) => rows[index] as KeyedRow)
  return {
    value: Array.isArray(value)
      ? page.map((row) => pick(row.value))
      : Object.fromEntries(page.map((row) => [row.key, pick(row.value)])),
    path,
    page: { keys: page.map((row) => row.key), offset },
    rowsTotal: matched.length,
    unknownFields: unknown,
  }
}

function hasRowOptions({ members, where = [], sort = [], offset, limit }: Slice): boolean {
  const isPaged = offset !== undefined || limit !== undefined
  return isPaged || Boolean(members) || where.length > 0 || sort.length > 0
}

function filterAndSort(
  rows: Value[],
  indexes: number[],
  { where = [], sort = [] }: Slice,
): number[] {
  let matched = indexes
  for (const [field, condition] of where) {
    const passes = rowsPassing(field, condition, columnCells(rows, field))
    matched = matched.filter((index) => passes[index])
  }
  const columns = sort.map((name) => sortColumn(rows, name))
  return columns.length > 0 ? sortIndexes(matched, columns) : matched
}

/** Each row's cells under a dotted name. */
function columnCells(rows: Value[], field: string): Value[][] {
  const path = parseDotted(field)
  const cells = rows.map((row) => cellsAt(row, path))
  if (cells.every((found) => found.length === 0) && unknownFields(rows, [field]).length > 0) {
    throw unknownField(rows, field)
  }
  return cells
}

function sortColumn(rows: Value[], name: string): SortColumn {
  const field = name.replace(/^-/, '')
  const cells = columnCells(rows, field).map(([cell]) => cell)
  const hasOrderedCell = cells.some(
    (cell) => cell !== undefined && cell !== null && !isContainer(cell),
  )
  if (!hasOrderedCell && cells.some(isContainer)) {
    const otherNames = [...namesIn(rows)].filter((other) => other !== field)
    const detail = `${quoted(field)} holds objects or arrays, which have no order.`
    throw new Problem('invalid-option', detail, { hint: didYouMean(`${field}.`, otherNames) })
  }
  return { cells, descending: name.startsWith('-') }
}

/** A picker for the fields that exist, and those that no row has. Throws if that is all of them. */
function pickerFor(
  value: Value,
  fields: string[],
): { pick: (value: Value) => Value; unknown: string[] } {
  const unknown = unknownFields(value, fields)
  const [first] = unknown
  if (first !== undefined && unknown.length === fields.length) {
    throw unknownField(value, first)
  }
  // Picking an unknown nested field would leave its parents behind, empty.
  return { pick: fieldPicker(fields.filter((field) => !unknown.includes(field))), unknown }
}

function unknownField(value: Value, field: string): Problem {
  return new Problem('unknown-field', `No row has ${quoted(field)}.`, {
    hint: didYouMean(field, namesIn(value)),
  })
}

function noRows(value: Value, path: Path): Problem {
  const paths = rowPaths(value, path)
  const place = path.length > 0 ? quotedPath(path) : 'The root'
  const others =
    paths.length > 0 ? ` These paths do: ${paths.join(', ')}.` : ' Nothing under it does.'
  const hint = paths.length > 0 ? `Add path=${paths[0]}.` : undefined
  return new Problem('no-rows', `${place} holds no rows to filter, sort or page.${others}`, {
    hint,
  })
}
