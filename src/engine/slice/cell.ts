import { compareNumbers, isNumeric, NUMBER_PATTERN, readNumber } from '../core/number'
import { escapeSegment, type Path } from '../core/path'
import { getOwn, isObject, type Value } from '../core/value'

/** What a dotted name reaches in a row: nothing, one cell, or one for each element of an array on the way. */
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
  return a < b ? -1 : a > b ? 1 : 0
}

/** The dotted names that a value's rows have, for a hint. */
export function namesIn(value: Value): Set<string> {
  const names = new Set<string>()
  let visits = 0
  const queue: [Value, string][] = [[value, '']]
  for (const [item, prefix] of queue) {
    if (visits > 20_000) {
      break
    }
    const members = Array.isArray(item)
      ? item.slice(0, 200).map((element): [string | undefined, Value] => [undefined, element])
      : isObject(item)
        ? Object.entries(item).slice(0, 2000)
        : []
    for (const [key, child] of members) {
      visits++
      if (key !== undefined) {
        names.add(prefix + escapeSegment(key))
      }
      queue.push([child, key === undefined ? prefix : `${prefix}${escapeSegment(key)}.`])
    }
  }
  return names
}
