import { NUMBER_PATTERN, readNumber } from '../core/number'
import { replaceEvery } from '../core/replace'
import type { Primitive } from '../core/value'
import type { Report } from './fault'

export const TAB = 0x09
export const SPACE = 0x20
export const QUOTE = 0x22
export const HYPHEN = 0x2d
export const COLON = 0x3a
export const OPEN_BRACKET = 0x5b
const DIGIT_NINE = 0x39
const BACKSLASH = 0x5c

const LONGEST_LITERAL = 'false'.length
const UNICODE_ESCAPE_LENGTH = '\\uXXXX'.length
const FIRST_SURROGATE = 0xd800
const LAST_SURROGATE = 0xdfff

const ESCAPE = /\\(?:u[0-9a-f]{4}|.)/gis
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' }

/** A trimmed value token (spec §4). */
export function readPrimitive(text: string, start: number, end: number, report: Report): Primitive {
  if (start === end) {
    return ''
  }
  const first = text.charCodeAt(start)
  if (first === QUOTE) {
    return readQuoted(text, start, end, report)
  }
  const token = text.slice(start, end)
  if (first <= DIGIT_NINE) {
    return first >= HYPHEN && NUMBER_PATTERN.test(token) ? readNumber(token) : token
  }
  if (end - start > LONGEST_LITERAL) {
    return token
  }
  if (token === 'true') {
    return true
  }
  if (token === 'false') {
    return false
  }
  return token === 'null' ? null : token
}

/** A trimmed key token (§7.4). */
export function readName(text: string, start: number, end: number, report: Report): string {
  return start < end && text.charCodeAt(start) === QUOTE
    ? readQuoted(text, start, end, report)
    : text.slice(start, end)
}

/** The first of two characters that stands outside quotes (§5.2), or `end`. */
export function findUnquoted(
  text: string,
  start: number,
  end: number,
  one: number,
  other = one,
): number {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at)
    if (code === one || code === other) {
      return at
    }
    if (code === QUOTE) {
      at = closingQuote(text, at, end)
    }
  }
  return end
}

/** How many cells the delimiter makes of a row, not splitting inside quotes. */
export function countCells(text: string, start: number, end: number, delimiter: string): number {
  let count = 0
  for (let at = start; at <= end; at = findUnquoted(text, at, end, delimiter.charCodeAt(0)) + 1) {
    count++
  }
  return count
}

/** The quote that closes the one at `open`, or `end`. */
export function closingQuote(text: string, open: number, end: number): number {
  for (let at = open + 1; at < end; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) {
      return at
    }
    if (code === BACKSLASH) {
      at++
    }
  }
  return end
}

/** The first offset that holds no space. Tokens are trimmed of spaces and of nothing else (§12). */
export function skipSpaces(text: string, start: number, end: number): number {
  let at = start
  while (at < end && text.charCodeAt(at) === SPACE) {
    at++
  }
  return at
}

/** Where the text between `start` and `end` stops, without its trailing spaces. */
export function trimmedEnd(text: string, start: number, end: number): number {
  let at = end
  while (at > start && text.charCodeAt(at - 1) === SPACE) {
    at--
  }
  return at
}

/**
 * A token with faulty quoting is kept as written, unless `report` returns the text that was meant.
 */
function readQuoted(text: string, start: number, end: number, report: Report): string {
  const inner = text.slice(start + 1, end - 1)
  const isPlain =
    end - start > 1 &&
    text.charCodeAt(end - 1) === QUOTE &&
    !inner.includes('"') &&
    !inner.includes('\\')
  if (isPlain) {
    return inner
  }
  const close = closingQuote(text, start, end)
  if (close !== end - 1) {
    const meant = report({
      kind: close === end ? 'unterminated-string' : 'text-after-quote',
      start,
      end,
    })
    return typeof meant === 'string' ? meant : text.slice(start, end)
  }
  let badEscape = -1
  const unescaped = replaceEvery(inner, ESCAPE, (sequence: string, offset: number) => {
    const character = readEscape(sequence)
    if (character !== undefined) {
      return character
    }
    if (badEscape < 0) {
      badEscape = start + 1 + offset
    }
    return sequence
  })
  const meant = badEscape < 0 ? undefined : report({ kind: 'escape', start, end, at: badEscape })
  return typeof meant === 'string' ? meant : unescaped
}

/** The character that an escape stands for, if TOON has that escape. */
function readEscape(sequence: string): string | undefined {
  if (sequence.length !== UNICODE_ESCAPE_LENGTH || sequence[1] !== 'u') {
    return ESCAPES[sequence.charAt(1)]
  }
  const unit = Number.parseInt(sequence.slice(2), 16)
  const isSurrogate = unit >= FIRST_SURROGATE && unit <= LAST_SURROGATE
  return isSurrogate ? undefined : String.fromCharCode(unit)
}
