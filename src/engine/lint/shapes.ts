import type { Edit } from '../core/edit'
import type { Value } from '../core/value'
import type { Header } from '../toon/header'
import { escapeText } from '../toon/output'
import { COLON, closingQuote, countCells, findUnquoted, trimmedEnd } from '../toon/token'
import { mayBeLabel } from './doubts'
import { assumed, type Fix, safe } from './rule'
import type { TolerantReader } from './tolerant-reader'

// What several rules ask about a line, and the edits that they share.

/** What people write in brackets in place of a count. */
export const COUNT_PLACEHOLDER = String.raw`[A-Za-z?*…]|\.{2,3}|count|len|length|n(?:um)?_\w{1,20}|<\w{1,20}>|\d{1,9}(?:\+| (?:items?|rows?|entries))`

const HEADER_LINE = new RegExp(
  String.raw`^(?:[\w.-]+|"[^"]*")\[(?:#?\d*|${COUNT_PLACEHOLDER}):?[\t|,]?\](?:[{:]|$)`,
)

export const CLOSE_BRACKET = 0x5d

/** Whether there is a colon outside quotes. */
export function hasColon(text: string, from: number, to: number): boolean {
  return findUnquoted(text, from, to, COLON) < to
}

/**
 * Whether the first colon is followed by a space or the line's end, as a key's is and a time's or
 * URL's is not.
 */
export function hasKeyColon(text: string, from: number, to: number): boolean {
  const colon = findUnquoted(text, from, to, COLON)
  return colon < to && (colon + 1 === to || text[colon + 1] === ' ')
}

export function isHeaderLine(text: string, from: number, to: number): boolean {
  return HEADER_LINE.test(text.slice(from, to))
}

/** Whether the text has one cell for each of the header's fields. */
export function fitsRow(text: string, from: number, to: number, header: Header): boolean {
  return countCells(text, from, to, header.delimiter) === header.width
}

export function firstCellEnd(text: string, from: number, to: number, header: Header): number {
  return trimmedEnd(text, from, findUnquoted(text, from, to, header.delimiter.charCodeAt(0)))
}

/** Replaces a span with `value` as a quoted string. */
export function quoteEdit(start: number, end: number, value: string): Edit {
  return { start, end, text: `"${escapeText(value)}"` }
}

/**
 * Reads a line as one list item that is no object, with the quoting that it needs to stay so behind
 * a hyphen.
 */
export function readTextItem(
  reader: TolerantReader,
  from: number,
  to: number,
): { value: Value; edits: Edit[] } {
  const { text } = reader
  const isWholeQuote = text[from] === '"' && closingQuote(text, from, to) === to - 1
  const isJsonElement =
    text[from] === '"' && text[to - 1] === ',' && closingQuote(text, from, to) === to - 2
  if (isWholeQuote || isJsonElement || (text[from] !== '"' && !hasColon(text, from, to))) {
    return { value: reader.inlineValue(from, to), edits: [] }
  }
  reader.countValue()
  const value = text.slice(from, to)
  return { value, edits: [quoteEdit(from, to, value)] }
}

/**
 * Writes the count that was found. That is only as sure as the way in which the members were told
 * apart.
 */
export function countFix(reader: TolerantReader, header: Header, found: number): Fix {
  const edit = { ...header.countSpan, text: `${found}` }
  if (mayBeLabel(reader.text, header)) {
    return assumed(`Declares ${found}. Assumes that the brackets hold a count.`, edit)
  }
  return reader.frame?.isCountAssumed
    ? assumed(`Declares ${found}. Assumes what the fixes to its members assume.`, edit)
    : safe(`Declares ${found}.`, edit)
}

/** A header for a list that was written without one. */
export function impliedHeader(at: number): Header {
  const span = { start: at, end: at }
  return {
    ...span,
    count: Number.NaN,
    countSpan: span,
    keyed: false,
    delimiter: ',',
    fields: undefined,
    width: 0,
  }
}

export function isImplied(header: Header | undefined): boolean {
  return header !== undefined && header.start === header.end
}
