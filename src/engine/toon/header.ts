import { limits, MAX_DEPTH } from '../core/limits'
import { tooDeep, tooManyValues } from '../core/problem'
import { placeOf, quoted } from '../core/text'
import type { Report, Span } from './fault'
import { closingQuote, QUOTE, readName, SPACE, skipSpaces, TAB, trimmedEnd } from './token'

/** A key as read, with the span of its source text. */
export interface Key extends Span {
  name: string
}

/** A name in a header's field list. In `{user{id,name}}`, the field `user` has a group of two. */
export interface Field extends Key {
  group: Field[] | undefined
}

/**
 * An array or keyed header (spec §6). Its span runs from the opening bracket to just after the
 * colon.
 */
export interface Header extends Span {
  /** NaN when no number was declared, which only a tolerant reader lets through. */
  count: number
  countSpan: Span
  keyed: boolean
  delimiter: string
  fields: Field[] | undefined
  /** Cells in each row. */
  width: number
}

/** The count, the colon of a keyed header and the delimiter, as in `[3]` or `[3:|]`. */
const BRACKET_SEGMENT = /\[(0|[1-9]\d*)(:?)([\t|]?)\]/y
/** What messages call each delimiter. */
export const DELIMITER_NAMES: Record<string, string> = { ',': 'comma', '|': 'pipe', '\t': 'tab' }

/** Reads the header whose bracket is at `bracket`, or says what is wrong with it. */
export function readHeader(
  text: string,
  from: number,
  bracket: number,
  to: number,
  report: Report,
): Header | string {
  if (bracket > from && isWhitespace(text, bracket - 1)) {
    return 'there is white space before its "["'
  }
  BRACKET_SEGMENT.lastIndex = bracket
  const segment = BRACKET_SEGMENT.exec(text)
  if (!segment) {
    return 'its brackets must hold a count, such as [3]'
  }
  const [whole, digits = '', keyed, delimiter] = segment
  const header: Header = {
    start: bracket,
    end: bracket + whole.length,
    count: Number(digits),
    countSpan: { start: bracket + 1, end: bracket + 1 + digits.length },
    keyed: keyed === ':',
    delimiter: delimiter || ',',
    fields: undefined,
    width: 0,
  }
  const fault = text[header.end] === '{' ? readFields(text, header, to, report) : undefined
  if (fault) {
    return fault
  }
  if (text[header.end] !== ':') {
    return `a colon must follow its "${text[header.end - 1]}" directly`
  }
  header.end++
  if (header.keyed && !header.fields) {
    return 'a keyed header needs a field list, such as {a,b}'
  }
  if (header.fields && header.end < to) {
    return 'rows go on the lines below a field list, not after its colon'
  }
  return header
}

/** Reads the field list at the header's end into it. Returns what is wrong, if anything. */
export function readFields(
  text: string,
  header: Header,
  to: number,
  report: Report,
): string | undefined {
  const parents: Field[][] = []
  let group: Field[] = []
  header.fields = group
  let at = header.end + 1
  for (;;) {
    const start = skipSpaces(text, at, to)
    at = nameEnd(text, start, to)
    const end = trimmedEnd(text, start, at)
    if (at === to) {
      return 'its field list has no closing "}"'
    }
    if (end === start) {
      return 'its field list has an empty name'
    }
    const field: Field = { name: readName(text, start, end, report), start, end, group: undefined }
    group.push(field)
    if (text[at] === '{') {
      if (isWhitespace(text, at - 1)) {
        return `there is white space between ${quoted(field.name)} and its "{"`
      }
      parents.push(group)
      if (parents.length > MAX_DEPTH) {
        throw tooDeep(placeOf(text, at))
      }
      group = []
      field.group = group
      at++
      continue
    }
    header.width++
    if (header.width > limits.values) {
      throw tooManyValues()
    }
    while (text[at] === '}') {
      const parent = parents.pop()
      header.end = at + 1
      if (!parent) {
        return undefined
      }
      group = parent
      at = skipSpaces(text, at + 1, to)
    }
    const separator = text[at] ?? ''
    if (separator !== header.delimiter) {
      return explainSeparator(separator, header.delimiter)
    }
    at++
  }
}

function explainSeparator(separator: string, delimiter: string): string {
  const used = DELIMITER_NAMES[separator]
  if (!used) {
    return 'its field list has unmatched braces, or text after a "}"'
  }
  const declared = DELIMITER_NAMES[delimiter]
  return `its brackets declare the ${declared} as delimiter, but its fields use the ${used}`
}

function nameEnd(text: string, start: number, to: number): number {
  for (let at = start; at < to; at++) {
    if (text.charCodeAt(at) === QUOTE) {
      at = closingQuote(text, at, to)
    } else if ('{},|\t'.includes(text.charAt(at))) {
      return at
    }
  }
  return to
}

function isWhitespace(text: string, at: number): boolean {
  const code = text.charCodeAt(at)
  return code === SPACE || code === TAB
}
