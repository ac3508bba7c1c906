import { compareNumbers, isNumeric } from '../core/number'
import type { Value } from '../core/value'
import { compareText } from './cell'

export interface SortColumn {
  /** One for each row. */
  cells: (Value | undefined)[]
  descending: boolean
}

const UNORDERED = 3

/** Sorts row indexes, stably. Missing values come last in either direction. */
export function sortIndexes(indexes: number[], columns: SortColumn[]): number[] {
  return indexes.toSorted((a, b) => {
    for (const { cells, descending } of columns) {
      const [left, right] = [cells[a], cells[b]]
      const [leftRank, rightRank] = [rankOf(left), rankOf(right)]
      if (leftRank !== rightRank) {
        return leftRank - rightRank
      }
      if (leftRank === UNORDERED) {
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
  return isNumeric(cell)
    ? 0
    : typeof cell === 'string'
      ? 1
      : typeof cell === 'boolean'
        ? 2
        : UNORDERED
}
