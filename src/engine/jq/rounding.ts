import { ExactNumber, isNumeric, type Numeric, readNumber, SAFE_DIGITS } from '../core/number'
import { findPath, type Path } from '../core/path'
import { isContainer, type Value } from '../core/value'

/** APIs often send a 64-bit id as text, which `tonumber` makes a number. */
const LONG_INTEGER = new RegExp(String.raw`^-?[1-9]\d{${SAFE_DIGITS},}$`)

/**
 * Where the result holds a number that jq may have rounded. jq keeps a number's digits until it
 * computes with it, so that is a long number which the input, holding long numbers, does not have.
 */
export function findRounded(input: Value, result: Value): Path | undefined {
  const given = longNumbersIn(input, [])
  const exact = given.filter((number) => number instanceof ExactNumber)
  if (exact.length === 0 && !given.some(isHuge)) {
    return undefined
  }
  const untouched = new Set(given.map(String))
  const nearestDoubles = new Set(exact.map(Number))
  // An average has many digits too, which is no cause for a note beside ids that are only large.
  const hasLongDecimals = exact.some((number) => !isHuge(number))
  const isSuspect = (number: Numeric): boolean =>
    isHuge(number) || nearestDoubles.has(Number(number)) || (hasLongDecimals && isLong(number))
  return findPath(
    result,
    (value) => isNumeric(value) && isSuspect(value) && !untouched.has(String(value)),
  )
}

function longNumbersIn(value: Value, found: Numeric[]): Numeric[] {
  if (isContainer(value)) {
    for (const member of Object.values(value)) {
      longNumbersIn(member, found)
    }
  } else if (isNumeric(value) && isLong(value)) {
    found.push(value)
  } else if (typeof value === 'string' && LONG_INTEGER.test(value)) {
    found.push(readNumber(value))
  }
  return found
}

function isHuge(number: Numeric): boolean {
  return Math.abs(Number(number)) > Number.MAX_SAFE_INTEGER
}

function isLong(number: Numeric): boolean {
  return number instanceof ExactNumber || isHuge(number) || String(number).length > SAFE_DIGITS
}
