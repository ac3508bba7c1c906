import { DELIMITERS } from '@toon-format/toon'
import { getOwn, isContainer, isObject, type Primitive, type Value } from '../core/value'
import type { Field } from '../toon/header'
import { type ToonStyle, writeToon } from '../toon/write'

// Pieces of a document, each cut from what the reference encoder writes for a small value around it.

export function spellToken(value: Primitive, delimiter = ','): string {
  const name = Object.entries(DELIMITERS).find(([, sign]) => sign === delimiter)?.[0]
  return writeToon({ v: value }, { delimiter: name as ToonStyle['delimiter'] }).slice('v: '.length)
}

export function spellKey(key: string): string {
  return fieldLines(key, 0)[0]!.slice(0, -': 0'.length)
}

export function fieldLines(key: string, value: Value): string[] {
  return writeToon({ [key]: value }).split('\n')
}

export function itemLines(value: Value): string[] {
  // Beside a null, a container can be neither a row nor inline.
  if (!isContainer(value)) {
    return [`- ${spellToken(value)}`]
  }
  return writeToon([value, null])
    .split('\n')
    .slice(1, -1)
    .map((line) => line.slice(2))
}

/** A row's cells in the header's order, or undefined if the value does not have exactly its fields. */
export function cellsOf(row: Value | undefined, fields: Field[]): Primitive[] | undefined {
  if (!isObject(row) || Object.keys(row).length !== fields.length) {
    return undefined
  }
  const cells: Primitive[] = []
  for (const { name, group } of fields) {
    const member = getOwn(row, name)
    const own = group
      ? cellsOf(member, group)
      : member === undefined || isContainer(member)
        ? undefined
        : [member]
    if (!own) {
      return undefined
    }
    for (const cell of own) {
      cells.push(cell)
    }
  }
  return cells
}
