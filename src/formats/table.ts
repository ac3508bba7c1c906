import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { isObject, type Value } from '../core/value'
import type { Notes } from './format'

/** The rows that a flat format writes: an array, or the array that is an object's only member. */
export function rowsToWrite(value: Value, formatName: string, notes: Notes): Value[] {
  if (Array.isArray(value)) return value
  const members = isObject(value) ? Object.entries(value) : []
  const [key, rows] = members[0] ?? []
  if (members.length === 1 && Array.isArray(rows)) {
    notes.push(`wrote the rows of ${quoted(key!)} without that key`)
    return rows
  }
  const array = members.find(([, member]) => Array.isArray(member))?.[0]
  throw cannotHold(
    formatName,
    'it holds only a list of rows, and this is no array',
    array === undefined ? undefined : `Choose the rows with path=${array.slice(0, 100)}.`,
  )
}

export function cannotHold(formatName: string, why: string, hint?: string): Problem {
  return new Problem('not-acceptable', `${formatName} cannot hold this value: ${why}.`, { hint })
}
