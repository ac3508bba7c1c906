import type { Path } from '../core/path'
import { isContainer, isObject, type Value } from '../core/value'
import { writeJson } from '../formats/json'
import { countTokens } from '../tokens/count'
import type { TokenizerName } from '../tokens/tokenizer'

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

/** The tokens of the first 0, 1, 2… rows as JSON. */
export function runningTokens(rows: Value[], tokenizer: TokenizerName): number[] {
  let total = 0
  const totals = [total]
  for (const row of rows) {
    total += countTokens(writeJson(row), tokenizer)
    totals.push(total)
  }
  return totals
}

/**
 * The most rows that fit a budget, which `all` the rows do not. Each try writes the data again, so
 * the next is estimated from the nearest tries on either side. `tokensOf` gives Infinity for rows
 * that cannot be written, and `asJson` is their `runningTokens`.
 */
export function mostThatFit(
  tokensOf: (count: number) => number,
  budget: number,
  all: RowsCost,
  asJson: number[],
): number {
  let low: RowsCost = { count: 0, tokens: 0 }
  let high = all
  for (let tries = 0; high.count - low.count > 1; tries++) {
    const bisects = !Number.isFinite(high.tokens) || (tries >= TRUSTED_ESTIMATES && tries % 2 === 1)
    const count = bisects ? (low.count + high.count) >> 1 : estimate(low, high, budget, asJson)
    const tried = { count, tokens: tokensOf(count) }
    if (tried.tokens <= budget) {
      low = tried
    } else {
      high = tried
    }
  }
  return low.count
}

/**
 * How many rows are likely to fit, between two tries. A row's values cost much the same in any
 * format, so it is taken to cost what it does as JSON, plus a constant for the format.
 */
function estimate(low: RowsCost, high: RowsCost, budget: number, asJson: number[]): number {
  const jsonTokensUpTo = (count: number): number => asJson[count]! - asJson[low.count]!
  const difference = high.tokens - low.tokens - jsonTokensUpTo(high.count)
  const perRow = difference / (high.count - low.count)
  const likelyTokens = (count: number): number =>
    low.tokens + jsonTokensUpTo(count) + perRow * (count - low.count)
  let count = low.count + 1
  while (count + 1 < high.count && likelyTokens(count + 1) <= budget) {
    count++
  }
  return count
}
