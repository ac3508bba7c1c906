import {
  getOwn,
  isContainer,
  isObject,
  mapMembers,
  setOwn,
  type Value,
  type ValueObject,
} from '../core/value'
import { type Column, spellColumns } from './columns'
import { ABSENT, escapeKey, type Feature } from './notation'
import { type Shape, shapeOf } from './shape'

/** What `_cols` and `_rows` themselves cost. */
const TABLE_TOKENS = 7

/** Turns each array of objects, and each object of objects, into a table where that pays. */
export function tabulate(root: Value, withFills: boolean, used: Set<Feature>): Value {
  const escaped = (key: string): string => escapeKey(key, used)

  function pack(value: Value): Value {
    if (!isContainer(value)) {
      return value
    }
    const members = Array.isArray(value) ? value : Object.values(value)
    const shape =
      members.every(isObject) || Array.isArray(value) ? shapeOf(members, withFills) : undefined
    if (!shape || shape.gain <= TABLE_TOKENS) {
      return mapMembers(value, pack, escaped)
    }
    const [same, fill] = [stated(shape, constantsOf), stated(shape, fillsOf)]
    used.add('cols')
    if (same) {
      used.add('same')
    }
    if (fill) {
      used.add('fill')
    }
    const rows = mapMembers(value, (row) => rowOf(row, shape), escaped)
    return {
      ...(same && { _same: same }),
      ...(fill && { _fill: fill }),
      _cols: spellColumns(columnsOf(shape)),
      _rows: rows,
    }
  }

  function rowOf(row: Value, shape: Shape): Value {
    if (!isObject(row)) {
      return cellOf(row)
    }
    const cells: Value[] = []
    let left = Object.keys(row).length - shape.statedCount
    for (const { key, inner, isList } of shape.columns) {
      const cell = getOwn(row, key)
      if (cell === undefined) {
        used.add('absent')
      }
      if (left === 0) {
        break
      }
      if (cell !== undefined) {
        left--
      }
      const fill = typeof cell === 'string' ? shape.fills.get(key) : undefined
      if (cell === undefined) {
        cells.push(ABSENT)
      } else if (fill) {
        cells.push(
          cellOf(
            (cell as string).slice(fill.before.length, (cell as string).length - fill.after.length),
          ),
        )
      } else if (!inner) {
        cells.push(cellOf(cell))
      } else {
        cells.push(
          isList && Array.isArray(cell)
            ? cell.map((item) => rowOf(item, inner))
            : rowOf(cell, inner),
        )
      }
    }
    return cells
  }

  function cellOf(cell: Value): Value {
    if (typeof cell !== 'string' || !/^~+$/.test(cell)) {
      return pack(cell)
    }
    used.add('escapedCell')
    return ABSENT + cell
  }

  function columnsOf({ columns }: Shape): Column[] {
    return columns.map(({ key, inner, isList }) => {
      if (inner) {
        used.add(isList ? 'list' : 'group')
      }
      return { name: escaped(key), inner: inner && columnsOf(inner), isList }
    })
  }

  const constantsOf = ({ constants }: Shape): [string, Value][] =>
    constants.map(([key, value]) => [key, pack(value)])
  const fillsOf = ({ fills }: Shape): [string, Value][] =>
    Array.from(fills, ([key, { before, source, after }]) => [
      key,
      `${before}<${escaped(source)}>${after}`,
    ])

  /** `_same` and `_fill` nest as the columns do. */
  function stated(
    shape: Shape,
    entriesOf: (shape: Shape) => [string, Value][],
  ): ValueObject | undefined {
    const entries = entriesOf(shape)
    for (const { key, inner } of shape.columns) {
      const nested = inner && stated(inner, entriesOf)
      if (nested) {
        entries.push([key, nested])
      }
    }
    const object: ValueObject = {}
    for (const [key, value] of entries) {
      setOwn(object, escaped(key), value)
    }
    return entries.length > 0 ? object : undefined
  }

  return pack(root)
}
