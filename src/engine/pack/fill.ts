import { isNumeric } from '../core/number'
import type { Value } from '../core/value'
import { countTokens } from '../tokens/count'

/** A column whose text is always `before`, the row's `source` and `after`. The source may be the column's own cell. */
export interface Fill {
  before: string
  source: string
  after: string
  gain: number
}

interface Cells {
  key: string
  cells: Value[]
}

const TEMPLATE_TOKENS = 8
/** Each column is tried against this many others at most, so that wide tables stay linear. */
const MAX_SOURCES = 32
const SEPARATOR = /[ -/:-@[-`{-~]/

export function findFills(columns: Cells[], rowCount: number): Map<string, Fill> {
  const fills = new Map<string, Fill>()
  const sources: Cells[] = []
  const firstLength = ({ cells }: Cells): number => String(cells[0]).length
  const isText = (cell: Value): boolean => typeof cell === 'string' || isNumeric(cell)
  const named = columns.filter(({ key }) => !/[<>]/.test(key))
  // Shortest first, since a column can only be made from a shorter one.
  const full = named.filter(({ cells }) => cells.length === rowCount && cells.every(isText))
  for (const column of full.sort((a, b) => firstLength(a) - firstLength(b))) {
    const fill = madeFrom(column, sources.slice(-MAX_SOURCES).reverse())
    if (fill) {
      fills.set(column.key, fill)
    } else {
      sources.push(column)
    }
  }
  for (const column of named) {
    const fill = fills.has(column.key) ? undefined : sharedEnds(column)
    if (fill) {
      fills.set(column.key, fill)
    }
  }
  return fills
}

function madeFrom({ cells }: Cells, sources: Cells[]): Fill | undefined {
  const [first] = cells
  if (typeof first !== 'string' || first.includes('<')) {
    return undefined
  }
  for (const source of sources) {
    const part = String(source.cells[0])
    for (const at of new Set([first.indexOf(part), first.lastIndexOf(part)])) {
      if (at < 0 || part === '') {
        break
      }
      const [before, after] = [first.slice(0, at), first.slice(at + part.length)]
      if (!cells.every((cell, row) => cell === before + String(source.cells[row]) + after)) {
        continue
      }
      const gain =
        cells.length * (1 + countTokens(first)) - countTokens(before + after) - TEMPLATE_TOKENS
      return gain > 0 && before.isWellFormed() && after.isWellFormed()
        ? { before, source: source.key, after, gain }
        : undefined
    }
  }
  return undefined
}

/** What all of a column's strings begin and end with, up to a separator so that no word or number is split. */
function sharedEnds({ key, cells }: Cells): Fill | undefined {
  const texts = cells.filter((cell) => typeof cell === 'string')
  const [first] = texts
  if (first === undefined || texts.length < 2) {
    return undefined
  }
  let [head, tail] = [first.length, first.length]
  for (const text of texts) {
    head = matching(first, text, head, 1)
  }
  while (head > 0 && !SEPARATOR.test(first[head - 1]!)) {
    head--
  }
  for (const text of texts) {
    tail = matching(first, text, Math.min(tail, text.length - head), -1)
  }
  while (tail > 0 && !SEPARATOR.test(first[first.length - tail]!)) {
    tail--
  }
  const [before, after] = [first.slice(0, head), first.slice(first.length - tail)]
  if (head + tail < 6 || (before + after).includes('<')) {
    return undefined
  }
  const gain = (texts.length - 1) * (countTokens(before + after) - 1) - TEMPLATE_TOKENS
  return gain > 0 ? { before, source: key, after, gain } : undefined
}

/** How many characters two strings share, up to `most`, from their starts (1) or their ends (-1). */
function matching(a: string, b: string, most: number, direction: 1 | -1): number {
  let count = 0
  if (direction === 1) {
    while (count < most && a[count] === b[count]) {
      count++
    }
  } else {
    while (count < most && a[a.length - 1 - count] === b[b.length - 1 - count]) {
      count++
    }
  }
  return count
}
