import { didYouMean } from '../core/nearest'
import { parseDotted } from '../core/path'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer } from '../core/value'
import { cellsAt } from './cell'
import type { Rows } from './rows'

/** Rows chosen one by one, by their values in an id column. */
export interface NamedRows {
  column: string
  ids: string[]
}

/** The index of the row that each id names, in the order named. An id must name exactly one row. */
export function namedRowIndexes(rows: Rows, { column, ids }: NamedRows): number[] {
  const byId = indexById(rows, column)
  const named = new Set<string>()
  return ids.map((id) => {
    const found = byId.get(id) ?? []
    const [index] = found
    if (index === undefined) {
      throw new Problem('no-such-path', `No row has the ${column} ${quoted(id)}.`, {
        hint: didYouMean(id, byId.keys()),
      })
    }
    if (found.length > 1) {
      throw new Problem('ambiguous-path', `${found.length} rows have the ${column} ${quoted(id)}.`)
    }
    if (named.has(id)) {
      throw new Problem('ambiguous-path', `It names ${quoted(id)} twice.`)
    }
    named.add(id)
    return index
  })
}

function indexById({ values, keys }: Rows, column: string): Map<string, number[]> {
  const path = parseDotted(column)
  const byId = new Map<string, number[]>()
  for (const [index, row] of values.entries()) {
    for (const cell of cellsAt(row, path)) {
      if (!isContainer(cell)) {
        const indexes = byId.get(String(cell)) ?? []
        indexes.push(index)
        byId.set(String(cell), indexes)
      }
    }
  }
  // The entries of a keyed table need no id column: they have their keys.
  if (byId.size === 0 && keys) {
    return new Map(keys.map((key, index) => [key, [index]]))
  }
  return byId
}
