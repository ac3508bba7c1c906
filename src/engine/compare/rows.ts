import type { Path } from '../core/path'
import { isContainer, isObject, type Value } from '../core/value'
import { writeJson } from '../formats/json'

/** Rows of very uneven size mislead an estimate, so after this many, every other try bisects. */
const TRUSTED_ESTIMATES = 5

/** The array that holds most of a value's data. */
export interface MainRows {
  path: Path
  items: Value[]
  jsonLength: number
}

/** The largest array that is inside no other. The first wins a tie. */
export function findMainRows(value: Value, path: Path = []): MainRows | undefined {
  if (Array.isArray(value) && value.length > 0) {
    return { path, items: value, jsonLength: writeJson(value).length }
  }
  if (!isObject(value)) {
    return undefined
  }
  let largest: MainRows | undefined
  for (const [key, member] of Object.entries(value)) {
    const rows = isContainer(member) ? findMainRows(member, [...path, key]) : undefined
    if (rows && (!largest || rows.jsonLength > largest.jsonLength)) {
      largest = rows
    }
  }
  return largest
}

/** A number of rows, and the tokens that they take. */
export interface RowsCost {
  count: number
  tokens: number
}

/**
 * The most rows that fit a budget, which `all` the rows do not. Each try writes the data again, so
 * the next is estimated from the nearest tries on either side. `tokensOf` gives Infinity for rows
 * that cannot be written.
 */
export function mostThatFit(
  tokensOf: (count: number) => number,
  budget: number,
  all: RowsCost,
): number {
  let low: RowsCost = { count: 0, tokens: 0 }
  let high = all
  for (let tries = 0; high.count - low.count > 1; tries++) {
    const bisects = !Number.isFinite(high.tokens) || (tries >= TRUSTED_ESTIMATES && tries % 2 === 1)
    const share = bisects ? 0.5 : (budget - low.tokens) / (high.tokens - low.tokens)
    const count = low.count + Math.max(1, Math.floor(share * (high.count - low.count)))
    const tried = { count, tokens: tokensOf(count) }
    if (tried.tokens <= budget) {
      low = tried
    } else {
      high = tried
    }
  }
  return low.count
}
