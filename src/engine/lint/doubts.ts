import type { Value } from '../core/value'
import type { Header } from '../toon/header'
import { countCells, skipSpaces } from '../toon/token'

// Outside TOON, brackets after a word hold units, footnotes and indexes. A field list rules all of
// those out; without one, these tests say when the other reading is plausible.

const USUAL_PLACEHOLDER = /^[Nn]$/
const LETTER = /^[A-Za-z]$/
/** These can stand for nothing but a count, even over a single value. */
const PLAIN_PLACEHOLDER = /^(?:$|<|\d|n(?:um)?_)/
const BEGINS_AS_NUMBER = /^[-+~<>]?\.?\d/
/** One number with a decimal comma, or with commas between its thousands. */
const NUMBER_WITH_COMMAS = /^-?(?:\d+,\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)$/

/** Whether the brackets may be a label, as in "note [1]:", "bug[#1]:" or "track[01]:". */
export function mayBeLabel(text: string, header: Header): boolean {
  if (header.fields) {
    return false
  }
  const isApartFromKey = text[header.start - 1] === ' ' && text[header.start - 2] !== '-'
  const hasLead = header.countSpan.start > header.start + 1
  return isApartFromKey || (hasLead && header.count < 2) || mayBeCheckbox(text, header)
}

/** Whether the brackets may be Markdown's empty checkbox, as in "- [ ]: call Bob". */
export function mayBeCheckbox(text: string, header: Header): boolean {
  return !header.fields && text.startsWith('[ ]', header.start)
}

/** Whether what stands in place of the count may be a unit or an index, as in "force[N]: 12.5". */
export function mayBeUnit(text: string, header: Header, members: Value[]): boolean {
  const placeholder = text.slice(header.countSpan.start, header.countSpan.end)
  if (header.fields || PLAIN_PLACEHOLDER.test(placeholder)) {
    return false
  }
  if (LETTER.test(placeholder) && !USUAL_PLACEHOLDER.test(placeholder)) {
    return true
  }
  return LETTER.test(placeholder) && members.every(isQuantity)
}

/** Whether the text after a header with no count may be one value, and no list at all. */
export function mayBeOneValue(text: string, header: Header, to: number): boolean {
  const from = skipSpaces(text, header.end, to)
  const values = text.slice(from, to)
  if (header.delimiter === ',' && isSentence(values)) {
    return true
  }
  if (PLAIN_PLACEHOLDER.test(text.slice(header.countSpan.start, header.countSpan.end))) {
    return false
  }
  return countCells(text, from, to, header.delimiter) === 1 || NUMBER_WITH_COMMAS.test(values)
}

/** Whether the text has a space after a comma, and another between two words. */
export function isSentence(text: string): boolean {
  return !text.includes('"') && text.includes(', ') && /[^\s,] [^\s,]/.test(text)
}

function isQuantity(value: Value): boolean {
  return typeof value === 'number' || (typeof value === 'string' && BEGINS_AS_NUMBER.test(value))
}
