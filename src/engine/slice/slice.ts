import { didYouMean } from '../core/nearest'
import { type Path, parseDotted, parsePath, spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer, type Value } from '../core/value'
import { cellsAt, namesIn } from './cell'
import { picker, unknownFields } from './fields'
import { locate } from './locate'
import { type Members, memberIndexes } from './members'
import { type Row, rowPaths, rowsOf } from './rows'
import { type SortColumn, sortIndexes } from './sort'
import { type Condition, passing } from './where'

export interface Slice {
  path?: string
  /** Only a lens names members. */
  members?: Members
  where?: [field: string, Condition][]
  /** A name that begins with `-` sorts downwards. */
  sort?: string[]
  offset?: number
  limit?: number
  fields?: string[]
}

/** The result, and where in the input it came from, so that a cut can say how to ask for the rest. */
export interface Sliced {
  value: Value
  path: Path
  /** Set when row options chose the rows: their keys in the input, in the order chosen. */
  page?: { keys: string[]; offset: number }
  /** The rows that matched, before `offset` and `limit`. */
  rowsTotal?: number
  unknownFields: string[]
}

/** Applies the options in the contract's order. */
export function applySlice(root: Value, slice: Slice): Sliced {
  const { members, where = [], sort = [], offset, limit, fields = [] } = slice
  const { value, path } = locate(root, parsePath(slice.path ?? ''))
  const pick = fields.length > 0 ? picker(fields) : (whole: Value): Value => whole
  if (
    !members &&
    where.length === 0 &&
    sort.length === 0 &&
    offset === undefined &&
    limit === undefined
  ) {
    const rowsTotal = Array.isArray(value) ? value.length : undefined
    return { unknownFields: checkFields(value, fields), value: pick(value), path, rowsTotal }
  }

  const rows = rowsOf(value)
  if (!rows) {
    throw noRows(value, path)
  }
  const all = rows.map(([, row]) => row)
  // Checked against all rows, so that a page on which no row has an optional field is no error.
  const unknown = checkFields(all, fields)
  let indexes = members
    ? memberIndexes(rows, members, !Array.isArray(value))
    : rows.map((_row, index) => index)
  for (const [field, condition] of where) {
    const passes = passing(field, condition, column(all, field))
    indexes = indexes.filter((index) => passes[index])
  }
  if (sort.length > 0) {
    indexes = sortIndexes(
      indexes,
      sort.map((name) => sortColumn(all, name)),
    )
  }
  const from = offset ?? 0
  const page = indexes
    .slice(from, limit === undefined ? undefined : from + limit)
    .map((index): Row => [rows[index]![0], pick(all[index]!)])
  return {
    value: Array.isArray(value) ? page.map(([, row]) => row) : Object.fromEntries(page),
    path,
    page: { keys: page.map(([key]) => key), offset: from },
    rowsTotal: indexes.length,
    unknownFields: unknown,
  }
}

function column(rows: Value[], field: string): Value[][] {
  const path = parseDotted(field)
  const cells = rows.map((row) => cellsAt(row, path))
  if (cells.every((found) => found.length === 0) && unknownFields(rows, [field]).length > 0) {
    throw unknownField(rows, field)
  }
  return cells
}

function sortColumn(rows: Value[], name: string): SortColumn {
  const field = name.replace(/^-/, '')
  const cells = column(rows, field).map(([cell]) => cell)
  if (
    cells.some(isContainer) &&
    cells.every((cell) => isContainer(cell) || (cell ?? null) === null)
  ) {
    throw new Problem(
      'invalid-option',
      `${quoted(field)} holds objects or arrays, which have no order.`,
      {
        hint: didYouMean(
          `${field}.`,
          [...namesIn(rows)].filter((other) => other !== field),
        ),
      },
    )
  }
  return { cells, descending: name.startsWith('-') }
}

function checkFields(value: Value, fields: string[]): string[] {
  const unknown = unknownFields(value, fields)
  if (unknown.length > 0 && unknown.length === fields.length) {
    throw unknownField(value, unknown[0]!)
  }
  return unknown
}

function unknownField(value: Value, field: string): Problem {
  return new Problem('unknown-field', `No row has ${quoted(field)}.`, {
    hint: didYouMean(field, namesIn(value)),
  })
}

function noRows(value: Value, path: Path): Problem {
  const paths = rowPaths(value, path)
  const place = path.length > 0 ? quoted(spellPath(path), 200) : 'The root'
  const others =
    paths.length > 0 ? ` These paths do: ${paths.join(', ')}.` : ' Nothing under it does.'
  const hint = paths.length > 0 ? `Add path=${paths[0]}.` : undefined
  return new Problem('no-rows', `${place} holds no rows to filter, sort or page.${others}`, {
    hint,
  })
}
