import { NUMBER_PATTERN } from '../core/number'
import { Problem } from '../core/problem'
import { Lines } from '../toon/lines'
import { COLON, closingQuote, findUnquoted } from '../toon/token'
import type { FormatName } from './formats'

const ROOT_HEADER = /^\[#?\w*:?[\t|]?\](?:\{|:)/
const FENCE_OR_COMMENT = /^(?:(?:```|~~~)(?!toon)\w*\s*[[{]|\/[/*])/

/** The format that unlabelled text resembles. It is then read as that alone, so broken text is never misread. */
export function detectFormat(text: string): FormatName {
  const start = text.trimStart()
  if (resemblesJson(start)) return 'json'
  const { from, to, done } = new Lines(text, 2, 'tolerant')
  if (done || findUnquoted(text, from, to, COLON) < to) return 'toon'
  throw new Problem('unknown-format', 'The body is neither JSON nor TOON; it looks like plain text.')
}

/** JSON that the TOON grammar would read as something else: `{"a":1}` is a key `{"a"` with the value `1}`. */
export function isJsonContainer(text: string): boolean {
  const start = text.trimStart()
  if (/^\{\s*(?:"|\}\s*$)/.test(start)) return true
  return /^\[\s*(?:["[{]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|\]\s*$))/.test(start) && !/^\[\d+,\][{:]/.test(start)
}

export function resemblesJson(start: string): boolean {
  if (start.startsWith('{') || FENCE_OR_COMMENT.test(start)) return true
  if (start.startsWith('[')) return !ROOT_HEADER.test(start)
  const whole = start.trimEnd()
  if (whole.startsWith('"')) return closingQuote(whole, 0, whole.length) >= whole.length - 1
  return NUMBER_PATTERN.test(whole) || ['true', 'false', 'null'].includes(whole)
}
