import type { Path } from '../core/path'
import { getOwn, isContainer, type Value } from '../core/value'
import { cellsAt } from '../slice/cell'
import {
  type RowFinder,
  type Rows,
  type Selector,
  scanRows,
  textsMatching,
} from '../slice/selector'

/**
 * An object's row is known by its key. An array's is known as itself, since its index can shift.
 */
type RowHandle = Value

/** One column of one table: the rows that hold each wanted text. */
interface ColumnIndex {
  column: Path
  wantedTexts: Set<string>
  rowsByText: Map<string, RowHandle[]>
}

/**
 * Finds the rows that a patch's `id=…` segments pick, with one scan for each table and column. It
 * holds only the rows that the patch asks for, and must be told of every change to a row.
 */
export class RowIndex {
  private readonly tables = new Map<Rows, Map<string, ColumnIndex>>()
  private readonly wantedByColumn = new Map<string, Set<string>>()

  /** `segments` are those of every path that will be looked up. */
  constructor(segments: string[]) {
    for (const segment of segments) {
      const equals = segment.indexOf('=')
      if (equals > 0) {
        const columnName = segment.slice(0, equals)
        const texts = this.wantedByColumn.get(columnName) ?? new Set()
        for (const text of textsMatching(segment.slice(equals + 1))) {
          texts.add(text)
        }
        this.wantedByColumn.set(columnName, texts)
      }
    }
  }

  readonly find: RowFinder = (rows, selector) => {
    const { rowsByText } = this.indexFor(rows, selector)
    const found = textsMatching(selector.wanted)
      .flatMap((text) => rowsByText.get(text) ?? [])
      .filter((row) => selector.matches(Array.isArray(rows) ? row : getOwn(rows, row as string)))
    if (found.length > 1) {
      // One row can be listed under both texts, so only a scan gives the true count.
      return scanRows(rows, selector)
    }
    return found.map((row) => String(Array.isArray(rows) ? rows.indexOf(row) : row))
  }

  /** Call this before the row at a key is changed or removed. */
  forget(rows: Rows, key: string): void {
    for (const index of this.tables.get(rows)?.values() ?? []) {
      const { row, handle } = rowAt(rows, key)
      for (const text of wantedTextsIn(row, index)) {
        const handles = index.rowsByText.get(text) ?? []
        handles.splice(handles.indexOf(handle), 1)
      }
    }
  }

  /** Call this after the row at a key is changed or added. */
  learn(rows: Rows, key: string): void {
    for (const index of this.tables.get(rows)?.values() ?? []) {
      const { row, handle } = rowAt(rows, key)
      enter(index, row, handle)
    }
  }

  /** Hands a table's indexes to the copy that takes its place. */
  transfer(original: Rows, copy: Rows): void {
    const indexes = this.tables.get(original)
    if (indexes) {
      this.tables.delete(original)
      this.tables.set(copy, indexes)
    }
  }

  private indexFor(rows: Rows, { columnName, column }: Selector): ColumnIndex {
    const indexes = this.tables.get(rows) ?? new Map<string, ColumnIndex>()
    this.tables.set(rows, indexes)
    const existing = indexes.get(columnName)
    if (existing) {
      return existing
    }
    const wantedTexts = this.wantedByColumn.get(columnName) ?? new Set()
    const index: ColumnIndex = { column, wantedTexts, rowsByText: new Map() }
    if (Array.isArray(rows)) {
      for (const row of rows) {
        enter(index, row, row)
      }
    } else {
      for (const key of Object.keys(rows)) {
        enter(index, rows[key], key)
      }
    }
    indexes.set(columnName, index)
    return index
  }
}

function rowAt(rows: Rows, key: string): { row: Value | undefined; handle: RowHandle } {
  if (Array.isArray(rows)) {
    const row = rows[Number(key)]
    return { row, handle: row ?? null }
  }
  return { row: getOwn(rows, key), handle: key }
}

function enter(index: ColumnIndex, row: Value | undefined, handle: RowHandle): void {
  for (const text of wantedTextsIn(row, index)) {
    const handles = index.rowsByText.get(text) ?? []
    handles.push(handle)
    index.rowsByText.set(text, handles)
  }
}

/** Each text is given once, however many of the row's cells hold it. */
function wantedTextsIn(row: Value | undefined, { column, wantedTexts }: ColumnIndex): string[] {
  const texts = cellsAt(row, column)
    .filter((cell) => !isContainer(cell) && wantedTexts.has(String(cell)))
    .map(String)
  return texts.length > 1 ? [...new Set(texts)] : texts
}
