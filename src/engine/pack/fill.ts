import { isNumeric } from '../core/number'
import type { Value } from '../core/value'
import { countTokens } from '../tokens/count'

/**
 * A column whose text is always `before`, the row's `source` and `after`. The source may be the
 * column's own cell.
 */
export interface Fill {
  before: string
  source: string
  after: string
  /** Roughly the tokens saved. */
  gain: number
}

interface ColumnCells {
  key: string
  cells: Value[]
}

/** What one entry of `_fill` costs besides its text. */
const TEMPLATE_TOKENS = 8
/** Each column is tried against this many others at most, so that wide tables stay linear. */
const MAX_SOURCES = 32
/** A shared prefix and suffix with fewer characters than this between them are left alone. */
const MIN_AFFIX_LENGTH = 6
/** A space or any ASCII punctuation. */
const SEPARATOR = /[ -/:-@[-`{-~]/

/** Finds, by key, the columns that a template can shorten or replace. */
export function findFills(columns: ColumnCells[], rowCount: number): Map<string, Fill> {
  const fills = new Map<string, Fill>()
  const sources: ColumnCells[] = []
  const firstLength = ({ cells }: ColumnCells): number => String(cells[0]).length
  const isText = (cell: Value): boolean => typeof cell === 'string' || isNumeric(cell)
  // A template names its source between < and >.
  const named = columns.filter(({ key }) => !/[<>]/.test(key))
  // Shortest first, since a column can only be made from a shorter one.
  const full = named.filter(({ cells }) => cells.length === rowCount && cells.every(isText))
  for (const column of full.sort((a, b) => firstLength(a) - firstLength(b))) {
    const fill = fillFromSource(column, sources.slice(-MAX_SOURCES).reverse())
    if (fill) {
      fills.set(column.key, fill)
    } else {
      sources.push(column)
    }
  }
  for (const column of named) {
    const fill = fills.has(column.key) ? undefined : fillFromAffixes(column)
    if (fill) {
      fills.set(column.key, fill)
    }
  }
  return fills
}

/** A template that makes every cell of a column from another column's, as a URL from an id. */
function fillFromSource({ cells }: ColumnCells, sources: ColumnCells[]): Fill | undefined {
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
      const before = first.slice(0, at)
      const after = first.slice(at + part.length)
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

/**
 * What all of a column's strings begin and end with, up to a separator so that no word or number is
 * split.
 */
function fillFromAffixes({ key, cells }: ColumnCells): Fill | undefined {
  const texts = cells.filter((cell) => typeof cell === 'string')
  const [first] = texts
  if (first === undefined || texts.length < 2) {
    return undefined
  }
  const head = sharedPrefixLength(first, texts)
  const tail = sharedSuffixLength(first, texts, head)
  const before = first.slice(0, head)
  const after = first.slice(first.length - tail)
  if (head + tail < MIN_AFFIX_LENGTH || (before + after).includes('<')) {
    return undefined
  }
  const gain = (texts.length - 1) * (countTokens(before + after) - 1) - TEMPLATE_TOKENS
  return gain > 0 ? { before, source: key, after, gain } : undefined
}

function sharedPrefixLength(first: string, texts: string[]): number {
  let length = first.length
  for (const text of texts) {
    let same = 0
    while (same < length && first[same] === text[same]) {
      same++
    }
    length = same
  }
  while (length > 0 && !SEPARATOR.test(first.charAt(length - 1))) {
    length--
  }
  return length
}

/** The suffix never overlaps the prefix, in any of the texts. */
function sharedSuffixLength(first: string, texts: string[], prefixLength: number): number {
  let length = first.length
  for (const text of texts) {
    const most = Math.min(length, text.length - prefixLength)
    let same = 0
    while (same < most && first[first.length - 1 - same] === text[text.length - 1 - same]) {
      same++
    }
    length = same
  }
  while (length > 0 && !SEPARATOR.test(first.charAt(first.length - length))) {
    length--
  }
  return length
}
