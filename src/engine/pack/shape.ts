import { isContainer, isObject, isSameValue, type Value, type ValueObject } from '../core/value'
import { type Fill, findFills } from './fill'

/** How a set of objects would be laid out as a table. */
export interface Shape {
  /** Fullest first, so that absent cells fall at the ends of rows, where they are left out. */
  columns: ShapedColumn[]
  constants: [key: string, value: Value][]
  fills: Map<string, Fill>
  /** How many of each row's keys have no column, being constant or made from another. */
  statedCount: number
  /** Roughly the tokens saved. */
  gain: number
}

export interface ShapedColumn {
  key: string
  cells: Value[]
  inner?: Shape
  isList?: boolean
}

/** Past this many cells for each one filled, a table is mostly holes and could grow with the square of its input. */
const MAX_CELLS_PER_VALUE = 4
const HOLE_TOKENS = 1.5
const SAME_TOKENS = 5

/** Undefined if the values are no table: rows are objects, with only primitives such as null among them. */
export function shapeOf(values: Value[], withFills: boolean): Shape | undefined {
  if (values.length < 2 || values.some(Array.isArray)) {
    return undefined
  }
  const rows = values.filter(isObject)
  if (rows.length < 2) {
    return undefined
  }
  const byKey = new Map<string, Value[]>()
  for (const row of rows) {
    for (const key in row) {
      const cells = byKey.get(key)
      if (cells) {
        cells.push(row[key]!)
      } else {
        byKey.set(key, [row[key]!])
      }
    }
  }

  let gain = 0
  let columns: ShapedColumn[] = []
  const constants: Shape['constants'] = []
  let constantGain = -SAME_TOKENS
  for (const [key, cells] of byKey) {
    gain += (cells.length - 1) * (1 + key.length / 6) - 1
    const isConstant =
      cells.length === rows.length && cells.every((cell) => isSameValue(cell, cells[0]))
    if (isConstant) {
      constants.push([key, cells[0]!])
      constantGain += (rows.length - 1) * roughTokens(cells[0]!)
    }
    columns.push({ key, cells })
  }
  if (constantGain > 0) {
    gain += constantGain
    const stated = new Set(constants.map(([key]) => key))
    columns = columns.filter(({ key }) => !stated.has(key))
  } else {
    constants.length = 0
  }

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
  columns = columns.filter(({ key }) => (fills.get(key)?.source ?? key) === key)
  return { columns, constants, fills, statedCount: byKey.size - columns.length, gain }
}

/** Names a column's own fields in the header, if its cells are objects or lists of them and that pays. */
function shapeInside(column: ShapedColumn, withFills: boolean): number {
  const { cells } = column
  if (!cells.some(isContainer)) {
    return 0
  }
  const isList = cells.some(Array.isArray)
  if (isList && cells.some(isObject)) {
    return 0
  }
  const inner = shapeOf(
    isList ? cells.flatMap((cell) => (Array.isArray(cell) ? cell : [])) : cells,
    withFills,
  )
  if (!inner || inner.gain <= 0) {
    return 0
  }
  Object.assign(column, { inner, isList })
  return inner.gain
}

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

export function roughTokens(value: Value): number {
  if (!isContainer(value)) {
    return 1 + (typeof value === 'string' ? value.length / 4 : 0.5)
  }
  let tokens = 1
  if (Array.isArray(value)) {
    for (const item of value) {
      tokens += roughTokens(item)
    }
  } else {
    for (const key in value) {
      tokens += 1 + key.length / 6 + roughTokens(value[key]!)
    }
  }
  return tokens
}
