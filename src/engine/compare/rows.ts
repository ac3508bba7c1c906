import type { Path } from '../core/path'
import { isContainer, isObject, type Value } from '../core/value'
import { writeJson } from '../formats/json'

/** The search's first step is the guess divided by this, since the guess is usually close. */
const FIRST_STEP_DIVISOR = 64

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

/**
 * The largest count that fits, where `tooMany` is known not to. Each try writes the data again,
 * so the search starts at a guess, doubles its step, and bisects once it has passed the answer.
 */
export function mostThatFit(
  fits: (count: number) => boolean,
  guess: number,
  tooMany: number,
): number {
  let low = 0
  let high = tooMany
  let count = guess
  let step = 1 + Math.floor(guess / FIRST_STEP_DIVISOR)
  while (high - low > 1) {
    if (count <= low || count >= high) {
      count = Math.floor((low + high) / 2)
    }
    if (fits(count)) {
      low = count
      count += step
    } else {
      high = count
      count -= step
    }
    step *= 2
  }
  return low
}
