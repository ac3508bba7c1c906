import { isContainer, isObject, type Value } from '../core/value'

/** One row, member or sentence of a section, as its cells' text in order. A member's key is its first cell. */
export type Entry = string[]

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
      const cells = key === undefined ? [] : [key]
      const collect = (value: Value): void => {
        if (cells.length >= MAX_CELLS) return
        if (isContainer(value)) Object.values(value).forEach(collect)
        else if (typeof value === 'string') cells.push(value.slice(0, MAX_CELL_LENGTH))
      }
      collect(member)
      return cells
    })
}

function membersOf(section: Value): [key: string | undefined, Value][] {
  if (typeof section === 'string')
    return section
      .split(/\n+|(?<=[.!?]) +(?=[A-Z\d])/)
      .filter(Boolean)
      .map((sentence) => [undefined, sentence])
  if (Array.isArray(section)) return section.map((row) => [undefined, row])
  // A list inside a section holds entries as much as the section does.
  return isObject(section)
    ? Object.entries(section).flatMap(([key, member]) => (Array.isArray(member) ? membersOf(member) : [[key, member]]))
    : []
}
