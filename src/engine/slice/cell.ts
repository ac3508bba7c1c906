import { compareNumbers, isNumeric, NUMBER_PATTERN, readNumber } from '../core/number'
import { escapeSegment, type Path } from '../core/path'
import { getOwn, isContainer, isObject, type Value, type ValueObject } from '../core/value'

// Limits on the search for names, which only feeds a hint.
const MAX_VISITED_VALUES = 20_000
const MAX_SAMPLED_ELEMENTS = 200
const MAX_SAMPLED_KEYS = 2000

/**
 * What a dotted name reaches in a row: nothing, one cell, or one for each element of an array on
 * the way.
 */
export function cellsAt(value: Value | undefined, path: Path, from = 0): Value[] {
  if (value === undefined) {
    return []
  }
  const key = path[from]
  if (key === undefined) {
    return [value]
  }
  if (!Array.isArray(value)) {
    return isObject(value) ? cellsAt(getOwn(value, key), path, from + 1) : []
  }
  return isIndex(key)
    ? cellsAt(value[Number(key)], path, from + 1)
    : value.flatMap((item) => cellsAt(item, path, from))
}

/** Whether a path segment is an array index: digits with no leading zero. */
export function isIndex(key: string): boolean {
  return /^(0|[1-9]\d*)$/.test(key)
}

/** Compares a cell with text that is read as the cell's type. Undefined if it cannot be. */
export function comparerTo(operand: string): (cell: Value) => number | undefined {
  const number = NUMBER_PATTERN.test(operand) ? readNumber(operand) : undefined
  return (cell) => {
    if (typeof cell === 'string') {
      return compareText(cell, operand)
    }
    if (isNumeric(cell)) {
      return number === undefined ? undefined : compareNumbers(cell, number)
    }
    if (typeof cell === 'boolean' && (operand === 'true' || operand === 'false')) {
      return compareText(String(cell), operand)
    }
    return cell === null && operand === 'null' ? 0 : undefined
  }
}

/** By code unit, so that the order is the same everywhere. */
export function compareText(a: string, b: string): number {
  if (a === b) {
    return 0
  }
  return a < b ? -1 : 1
}

/** The dotted names that a value's rows have, for a hint. */
export function namesIn(value: Value): Set<string> {
  const names = new Set<string>()
  const queue = [{ item: value, prefix: '' }]
  for (const { item, prefix } of queue) {
    const visited = queue.length - 1
    if (visited > MAX_VISITED_VALUES) {
      break
    }
    if (Array.isArray(item)) {
      for (const element of item.slice(0, MAX_SAMPLED_ELEMENTS)) {
        queue.push({ item: element, prefix })
      }
    } else if (isObject(item)) {
      for (const [key, child] of Object.entries(item).slice(0, MAX_SAMPLED_KEYS)) {
        const name = prefix + escapeSegment(key)
        names.add(name)
        queue.push({ item: child, prefix: `${name}.` })
      }
    }
  }
  return names
}

/** The member that an index or a key names. */
export function memberOf(value: Value | undefined, key: string): Value | undefined {
  if (Array.isArray(value)) {
    return isIndex(key) ? value[Number(key)] : undefined
  }
  return isContainer(value) ? getOwn(value as ValueObject, key) : undefined
}
