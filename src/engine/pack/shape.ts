import { isContainer, isObject, isSameValue, type Value, type ValueObject } from '../core/value'
import { type Fill, findFills } from './fill'

/** How a set of objects would be laid out as a table. */
export interface TableShape {
  /** Fullest first, so that absent cells fall at the ends of rows, where they are left out. */
  columns: ShapedColumn[]
  /** The keys that have one value in every row. They go in `_same`. */
  constants: Map<string, Value>
  fills: Map<string, Fill>
  /** How many of each row's keys have no column, being constant or made from another. */
  statedCount: number
  /** Roughly the tokens saved. */
  gain: number
}

/** One key of a table's rows, with the cells of the rows that have it. */
export interface ShapedColumn {
  key: string
  cells: Value[]
  /** Set if the cells are objects, or lists of objects, whose fields the header names. */
  inner?: TableShape
  isList?: boolean
}

/**
 * Past this many cells for each one filled, a table is mostly holes and could grow with the square
 * of its input.
 */
const MAX_CELLS_PER_VALUE = 4
/** What the `~` for an absent key costs. */
const HOLE_TOKENS = 1.5
/** What `_same` itself costs. */
const SAME_TOKENS = 5
// Rough rates, for estimates that must be quicker than counting tokens.
const KEY_CHARACTERS_PER_TOKEN = 6
const TEXT_CHARACTERS_PER_TOKEN = 4
const SCALAR_TOKENS = 0.5

/**
 * Plans a table for the values, or returns undefined if they make none. Rows are objects, with only
 * primitives such as null among them.
 */
export function tableShapeOf(values: Value[], withFills: boolean): TableShape | undefined {
  if (values.length < 2 || values.some(Array.isArray)) {
    return undefined
  }
  const rows = values.filter(isObject)
  if (rows.length < 2) {
    return undefined
  }
  const allColumns = columnsOfRows(rows)
  let gain = 0
  for (const { key, cells } of allColumns) {
    // The key is written once in the header, in place of once in each row.
    gain += (cells.length - 1) * keyTokens(key) - 1
  }
  const { constants, gain: constantGain } = findConstants(allColumns, rows.length)
  gain += constantGain

  let columns = allColumns.filter(({ key }) => !constants.has(key))
  columns.sort((a, b) => b.cells.length - a.cells.length)
  const filled = columns.reduce((sum, { cells }) => sum + cells.length, 0)
  const holes = columns.some(({ cells }) => cells.length < rows.length)
    ? countHoles(rows, columns)
    : 0
  if (holes > (MAX_CELLS_PER_VALUE - 1) * filled) {
    return undefined
  }
  gain -= holes * HOLE_TOKENS

  for (const column of columns) {
    gain += shapeInside(column, withFills)
  }
  const fills = withFills
    ? findFills(
        columns.filter(({ inner }) => !inner),
        rows.length,
      )
    : new Map<string, Fill>()
  for (const fill of fills.values()) {
    gain += fill.gain
  }
  // A column that is made from another needs no cells.
  columns = columns.filter(({ key }) => (fills.get(key)?.source ?? key) === key)
  return { columns, constants, fills, statedCount: allColumns.length - columns.length, gain }
}

function columnsOfRows(rows: ValueObject[]): ShapedColumn[] {
  const byKey = new Map<string, ShapedColumn>()
  for (const row of rows) {
    for (const key in row) {
      const cell = row[key] as Value
      const column = byKey.get(key)
      if (column) {
        column.cells.push(cell)
      } else {
        byKey.set(key, { key, cells: [cell] })
      }
    }
  }
  return [...byKey.values()]
}

/** The keys with one value in every row, or none if stating them once would save nothing. */
function findConstants(
  columns: ShapedColumn[],
  rowCount: number,
): Pick<TableShape, 'constants' | 'gain'> {
  const constants = new Map<string, Value>()
  let gain = -SAME_TOKENS
  for (const { key, cells } of columns) {
    const first = cells[0] as Value
    if (cells.length === rowCount && cells.every((cell) => isSameValue(cell, first))) {
      constants.set(key, first)
      gain += (rowCount - 1) * roughTokens(first)
    }
  }
  return gain > 0 ? { constants, gain } : { constants: new Map(), gain: 0 }
}

/**
 * Gives a column of objects, or of lists of them, an `inner` shape if that pays. Returns the gain.
 */
function shapeInside(column: ShapedColumn, withFills: boolean): number {
  const { cells } = column
  if (!cells.some(isContainer)) {
    return 0
  }
  const isList = cells.some(Array.isArray)
  if (isList && cells.some(isObject)) {
    return 0
  }
  const inner = tableShapeOf(
    isList ? cells.flatMap((cell) => (Array.isArray(cell) ? cell : [])) : cells,
    withFills,
  )
  if (!inner || inner.gain <= 0) {
    return 0
  }
  column.inner = inner
  column.isList = isList
  return inner.gain
}

/** The absent cells that must be written, being before a row's last filled cell. */
function countHoles(rows: ValueObject[], columns: ShapedColumn[]): number {
  const positions = new Map(columns.map(({ key }, index) => [key, index + 1]))
  let holes = 0
  for (const row of rows) {
    let last = 0
    for (const key in row) {
      const position = positions.get(key) ?? 0
      last = Math.max(last, position)
      if (position > 0) {
        holes--
      }
    }
    holes += last
  }
  return holes
}

/** A quick estimate of a value's tokens. */
export function roughTokens(value: Value): number {
  if (!isContainer(value)) {
    return (
      1 + (typeof value === 'string' ? value.length / TEXT_CHARACTERS_PER_TOKEN : SCALAR_TOKENS)
    )
  }
  let tokens = 1
  if (Array.isArray(value)) {
    for (const item of value) {
      tokens += roughTokens(item)
    }
  } else {
    for (const key in value) {
      tokens += keyTokens(key) + roughTokens(value[key] as Value)
    }
  }
  return tokens
}

function keyTokens(key: string): number {
  return 1 + key.length / KEY_CHARACTERS_PER_TOKEN
}
