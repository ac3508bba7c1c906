import { didYouMean } from '../core/nearest'
import { parseDotted } from '../core/path'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isContainer } from '../core/value'
import { cellsAt } from './cell'
import type { Row } from './rows'

/** Rows named one by one. */
export interface Members {
  column: string
  ids: string[]
}

/** The index of each member's one row, in the order named. */
export function memberIndexes(rows: Row[], { column, ids }: Members, isKeyed: boolean): number[] {
  const path = parseDotted(column)
  const byId = new Map<string, number[]>()
  const note = (id: string, index: number): unknown =>
    byId.get(id)?.push(index) ?? byId.set(id, [index])
  for (const [index, [, row]] of rows.entries()) {
    for (const cell of cellsAt(row, path)) {
      if (!isContainer(cell)) {
        note(String(cell), index)
      }
    }
  }
  // The entries of a keyed table need no id column: they have their keys.
  if (byId.size === 0 && isKeyed) {
    for (const [index, [key]] of rows.entries()) {
      note(key, index)
    }
  }

  const named = new Set<string>()
  return ids.map((id) => {
    const found = byId.get(id) ?? []
    if (found.length === 0) {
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
    return found[0]!
  })
}
