import { isContainer, isObject, type Value } from '../../../engine/core/value'

/** One row, member or sentence of a section, as its cells in order. A member's key is its first cell. */
export type Entry = { column: string; text: string }[]

const MAX_CELLS = 50
const MAX_CELL_LENGTH = 1000
const SCORED_ENTRIES = 500

export function countEntries(section: Value | undefined): number {
  return section === undefined ? 0 : membersOf(section).length
}

/** The last entries of a section: what was added lately says most about how it is used. */
export function entriesOf(section: Value): Entry[] {
  return membersOf(section)
    .slice(-SCORED_ENTRIES)
    .map(([key, member]) => {
      const cells: Entry =
        key === undefined ? [] : [{ column: '', text: key.slice(0, MAX_CELL_LENGTH) }]
      const collect = (value: Value, column: string): void => {
        if (cells.length >= MAX_CELLS) {
          return
        }
        if (isContainer(value)) {
          for (const [name, inner] of Object.entries(value)) {
            collect(inner, name)
          }
        } else if (typeof value === 'string' || isEpoch(value)) {
          cells.push({
            column: column.slice(0, MAX_CELL_LENGTH),
            text: String(value).slice(0, MAX_CELL_LENGTH),
          })
        }
      }
      collect(member, '')
      return cells
    })
}

function membersOf(section: Value): [key: string | undefined, Value][] {
  if (typeof section === 'string') {
    return section
      .split(/\n+|(?<=[.!?]) +(?=[A-Z\d])/)
      .filter(Boolean)
      .map((sentence) => [undefined, sentence.replace(/^ *(?:[-*]|#+) /, '')])
  }
  if (Array.isArray(section)) {
    return section.map((row) => [undefined, row])
  }
  if (!isObject(section)) {
    return []
  }
  // A list inside a section holds entries as much as the section does. A key with a digit may be their date.
  return Object.entries(section).flatMap(([key, member]): [string | undefined, Value][] => {
    const date = /\d/.test(key) ? key : undefined
    return Array.isArray(member) ? member.map((row) => [date, row]) : [[key, member]]
  })
}

/** Seconds or milliseconds since 1970, from 2014 to 2033. */
const isEpoch = (value: Value): boolean =>
  typeof value === 'number' && /^1[4-9]\d{8}(\d{3})?$/.test(String(value))
