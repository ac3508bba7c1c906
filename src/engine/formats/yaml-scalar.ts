import type { Scalar } from 'yaml'
import { readNumber } from '../core/number'
import { quoted } from '../core/text'
import type { Primitive } from '../core/value'
import type { Notes } from './format'
import type { RefuseYaml } from './yaml-compose'

const HEX_OR_OCTAL = /^0(x[\da-f]+|o[0-7]+)$/i
const DECIMAL = /^([+-]?)0*(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/
const STARTS_WITH_DIGITS = /^[+-]?\.?\d/
/** Numbers that may have been meant as text: +1555, 007, 12e3 and 1.10. */
const MAY_BE_TEXT = /^(\+|-?0\d|\d+e\d+$|\d+\.\d+0$)/i
const MAX_NOTES = 20

/** The value of a scalar. A number is read from its source text, since the library rounds it. */
export function readScalar(
  { value, source, range, tag = '' }: Scalar.Parsed,
  refuse: RefuseYaml,
  notes: Notes,
): Primitive {
  if (typeof value === 'boolean' || value === null) {
    return value
  }
  if (/:(bool|null)$/.test(tag)) {
    throw refuse(range[0], `${quoted(source)} does not fit its tag.`)
  }
  if (typeof value !== 'number' && !/:(int|float)$/.test(tag)) {
    return typeof value === 'string' ? value : source
  }
  if (HEX_OR_OCTAL.test(source)) {
    return readNumber(BigInt(source).toString())
  }
  const decimal = toJsonNumber(source)
  if (decimal === undefined) {
    throw refuse(
      range[0],
      `JSON and TOON have no number ${quoted(source)}. Quote it to keep it as text.`,
    )
  }
  const number = readNumber(decimal)
  if (MAY_BE_TEXT.test(source) && notes.length < MAX_NOTES) {
    notes.push(`read ${source.slice(0, 30)} as a number, as YAML does`)
  }
  return number
}

/** Respells a YAML decimal such as `+.5` as JSON does. `.inf` and `.nan` have no such spelling. */
function toJsonNumber(source: string): string | undefined {
  const parts = DECIMAL.exec(source)
  if (!parts || !STARTS_WITH_DIGITS.test(source)) {
    return undefined
  }
  const [, sign, whole, fraction, exponent = ''] = parts
  const minus = sign === '-' ? '-' : ''
  const decimals = fraction ? `.${fraction}` : ''
  return `${minus}${whole || '0'}${decimals}${exponent}`
}
