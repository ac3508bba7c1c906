import { compareNumbers, isNumeric } from '../core/number'
import type { Value } from '../core/value'
import { compareText } from './cell'

/** One key of a sort. */
export interface SortColumn {
  /** One for each row. */
  cells: (Value | undefined)[]
  descending: boolean
}

/** The order of types in a mixed column, whichever way it is sorted. */
const TYPE_RANKS = { number: 0, string: 1, boolean: 2, unordered: 3 }

/** Sorts row indexes, stably. Missing values come last in either direction. */
export function sortIndexes(indexes: number[], columns: SortColumn[]): number[] {
  return indexes.toSorted((a, b) => {
    for (const { cells, descending } of columns) {
      const left = cells[a]
      const right = cells[b]
      const leftRank = rankOf(left)
      const rightRank = rankOf(right)
      if (leftRank !== rightRank) {
        return leftRank - rightRank
      }
      if (leftRank === TYPE_RANKS.unordered) {
        continue
      }
      const order =
        isNumeric(left) && isNumeric(right)
          ? compareNumbers(left, right)
          : compareText(String(left), String(right))
      if (order !== 0) {
        return descending ? -order : order
      }
    }
    return 0
  })
}

function rankOf(cell: Value | undefined): number {
  if (isNumeric(cell)) {
    return TYPE_RANKS.number
  }
  if (typeof cell === 'string') {
    return TYPE_RANKS.string
  }
  return typeof cell === 'boolean' ? TYPE_RANKS.boolean : TYPE_RANKS.unordered
}
