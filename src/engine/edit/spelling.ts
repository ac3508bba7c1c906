import { getOwn, isContainer, isObject, type Primitive, type Value } from '../core/value'
import type { Field } from '../toon/header'
import { INDENT_WIDTH } from '../toon/lines'
import { DELIMITERS, type ToonStyle, writeToon } from '../toon/write'

// Each piece is cut from what the encoder writes for a small value around it, so that edits quote
// and escape exactly as the encoder does.

/** A primitive as TOON writes it, quoted if the delimiter requires that. */
export function spellToken(value: Primitive, delimiter = ','): string {
  const name = Object.entries(DELIMITERS).find(([, sign]) => sign === delimiter)?.[0]
  return writeToon({ v: value }, { delimiter: name as ToonStyle['delimiter'] }).slice('v: '.length)
}

/** A key as TOON writes it, without its colon. */
export function spellKey(key: string): string {
  return writeToon({ [key]: 0 }).slice(0, -': 0'.length)
}

/** The unindented lines of one field of an object. */
export function fieldLines(key: string, value: Value): string[] {
  return writeToon({ [key]: value }).split('\n')
}

/** The unindented lines of one list item, from its hyphen on. */
export function itemLines(value: Value): string[] {
  if (!isContainer(value)) {
    return [`- ${spellToken(value)}`]
  }
  // The null forces the list form. Its line and the header's are then dropped.
  const lines = writeToon([value, null]).split('\n').slice(1, -1)
  return lines.map((line) => line.slice(INDENT_WIDTH))
}

/**
 * A row's cells in the header's order, or undefined if the value does not have exactly its fields.
 */
export function cellsOf(row: Value | undefined, fields: Field[]): Primitive[] | undefined {
  if (!isObject(row) || Object.keys(row).length !== fields.length) {
    return undefined
  }
  const cells: Primitive[] = []
  for (const { name, group } of fields) {
    const member = getOwn(row, name)
    if (!group) {
      if (member === undefined || isContainer(member)) {
        return undefined
      }
      cells.push(member)
      continue
    }
    const groupCells = cellsOf(member, group)
    if (!groupCells) {
      return undefined
    }
    for (const cell of groupCells) {
      cells.push(cell)
    }
  }
  return cells
}
