import { MAX_OUTPUT_BYTES, MAX_VALUES } from '../core/limits'
import { spellPath } from '../core/path'
import { outputTooLarge, Problem } from '../core/problem'
import { quoted } from '../core/text'
import {
  getOwn,
  isContainer,
  isObject,
  type Primitive,
  type Value,
  type ValueObject,
} from '../core/value'
import { assertWellFormed } from '../toon/write'
import type { Notes } from './format'

/** The rows that a flat format writes: an array, or the array that is an object's only member. */
export function rowsToWrite(value: Value, formatName: string, notes: Notes): Value[] {
  if (Array.isArray(value)) {
    return value
  }
  const members = isObject(value) ? Object.entries(value) : []
  const [key = '', rows] = members[0] ?? []
  if (members.length === 1 && Array.isArray(rows)) {
    notes.push(`wrote the rows of ${quoted(key)} without that key`)
    return rows
  }
  const array = members.find(([, member]) => Array.isArray(member))?.[0]
  throw cannotHold(
    formatName,
    'it holds only a list of rows, and this is no array',
    array === undefined ? undefined : `Choose the rows with path=${array.slice(0, 100)}.`,
  )
}

/**
 * A header row and then the rows, for a format that has only flat cells. No rows give no header
 * either.
 */
export function gridOf(value: Value, formatName: string, notes: Notes): Primitive[][] {
  const rows = rowsToWrite(value, formatName, notes)
  assertWellFormed(rows)
  const names = new Set<string>()
  let length = 0
  for (const [index, row] of rows.entries()) {
    if (!isObject(row)) {
      throw cannotHold(formatName, `row ${index} is no object`)
    }
    for (const [name, cell] of Object.entries(row)) {
      if (isContainer(cell)) {
        throw cannotHold(
          formatName,
          `it cannot nest, as ${quoted(spellPath([String(index), name]))} does`,
          'Keep the flat columns with fields=, or ask for TOON or JSON.',
        )
      }
      names.add(name)
      length += typeof cell === 'string' ? cell.length : 1
    }
  }
  if (rows.length > 0 && names.size === 0) {
    throw cannotHold(formatName, 'its rows have no fields')
  }
  // Rows with few keys in common make a grid that is nearly all holes.
  if (length > MAX_OUTPUT_BYTES || rows.length * names.size > 2 * MAX_VALUES) {
    throw outputTooLarge()
  }
  const header = [...names]
  const grid = (rows as ValueObject[]).map((row) =>
    header.map((name) => (getOwn(row, name) ?? null) as Primitive),
  )
  if (grid.some((row) => row.includes(null))) {
    notes.push('wrote null and absent values as empty cells')
  }
  return rows.length > 0 ? [header, ...grid] : []
}

/** The problem for a value that a format has no way to write. */
export function cannotHold(formatName: string, why: string, hint?: string): Problem {
  return new Problem('not-acceptable', `${formatName} cannot hold this value: ${why}.`, { hint })
}
