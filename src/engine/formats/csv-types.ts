import { readNumber } from '../core/number'
import { quoted } from '../core/text'
import type { Primitive } from '../core/value'
import type { Notes } from './format'

/** A number as JSON spells it. An exponent needs a point or a sign: `12E3` is often a code. */
const PLAIN = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]?\d+)?|[eE][+-]\d+)?$/
/** Commas between thousands, as in 1,234.5. */
const GROUPED = /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$/
/** A decimal comma, with points or no-break spaces between thousands, as in 1.234,5. */
const DECIMAL_COMMA = /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.\u00a0\u202f]\d{3})+)(?:,\d+)?$/

const BOOLEAN = /^(true|false)$/i

const VERSION_NAME = /(?:^|[^a-z])(?:version|release|ver|v)$|[a-z]Version$/i
const AMOUNT_NAME = /price|cost|amount|total|sum|balance|fee|rate/i

export interface Column {
  name: string
  cells: string[]
  /** A cell has spaces at an end that its quotes show to be part of the value. */
  hasQuotedSpaces: boolean
}

export interface Locale {
  delimiter: string
  /** Some cell in the file can only be a number with a decimal comma. */
  hasDecimalComma: boolean
}

/** Whether the cell is a number only if its comma marks decimals: 1,5 but not 1,500. */
export function showsDecimalComma(cell: string): boolean {
  return cell.includes(',') && DECIMAL_COMMA.test(cell) && !GROUPED.test(cell)
}

/**
 * A column is typed only if every cell that is filled agrees, and if nothing of its text would be
 * lost.
 */
export function typeColumn(
  { name, cells, hasQuotedSpaces }: Column,
  locale: Locale,
  notes: Notes,
): Primitive[] {
  const filled = cells.map((cell) => cell.trim()).filter(Boolean)
  const allMatch = (pattern: RegExp): boolean => filled.every((cell) => pattern.test(cell))
  const typed = (read: (cell: string) => Primitive): Primitive[] =>
    cells.map((cell) => (cell.trim() === '' ? null : read(cell.trim())))
  const asText = (why: string): Primitive[] => {
    notes.push(`kept the column ${quoted(name)} as text: ${why}`)
    return cells
  }
  if (filled.length === 0) {
    return cells
  }
  if (hasQuotedSpaces) {
    const looksTyped = [BOOLEAN, PLAIN, GROUPED, DECIMAL_COMMA].some(allMatch)
    return looksTyped ? asText('a cell has spaces inside its quotes') : cells
  }
  if (allMatch(BOOLEAN)) {
    return typed((cell) => cell.toLowerCase() === 'true')
  }

  const isPlain = allMatch(PLAIN)
  const isGrouped = allMatch(GROUPED)
  const fitsDecimalComma = allMatch(DECIMAL_COMMA)
  if (isPlain) {
    if (!filled.some((cell) => cell.includes('.'))) {
      return typed(readNumber)
    }
    if (fitsDecimalComma && (locale.hasDecimalComma || locale.delimiter === ';')) {
      return asText('its points may mark thousands or decimals')
    }
    if (looksLikeVersions(name, filled)) {
      return asText('it may hold versions, in which 1.10 is not 1.1')
    }
    const padded = AMOUNT_NAME.test(name) ? undefined : filled.find((cell) => /\.\d+0$/.test(cell))
    if (padded) {
      notes.push(`read ${quoted(name)} as numbers, so ${padded.slice(0, 30)} loses its last zero`)
    }
    return typed(readNumber)
  }
  if (isGrouped && !fitsDecimalComma) {
    notes.push(`read commas as thousands in ${quoted(name)}`)
    return typed((cell) => readNumber(cell.replaceAll(',', '')))
  }
  if (fitsDecimalComma) {
    // In a comma-separated file, "1,5" may as well be a list.
    if (locale.delimiter === ',' || (isGrouped && !locale.hasDecimalComma)) {
      return asText('its commas may or may not mark decimals')
    }
    notes.push(`read decimal commas in ${quoted(name)}`)
    return typed((cell) => readNumber(cell.replace(/[^\d,-]/g, '').replace(',', '.')))
  }
  const others = filled.filter((cell) => !PLAIN.test(cell))
  const isMostlyNumbers = others.length * 2 <= filled.length
  return isMostlyNumbers ? asText(`${quoted(others[0] ?? '', 20)} is no plain number`) : cells
}

/**
 * Amounts are padded to one length, as in 19.90 and 5.00. Among versions, 1.10 stands beside 1.9 or
 * 1.11.
 */
function looksLikeVersions(name: string, cells: string[]): boolean {
  if (VERSION_NAME.test(name)) {
    return true
  }
  const fractions = cells.flatMap((cell) => /\.(\d+)$/.exec(cell)?.[1] ?? [])
  const majors = cells.map((cell) => /^([1-9])\.[1-9]\d$/.exec(cell)?.[1] ?? cell)
  const hasOneMajor = new Set(majors).size === 1
  const isUneven = fractions.some((fraction) => fraction.length !== fractions[0]?.length)
  const wouldLoseZero = fractions.some((fraction) => fraction.length > 1 && fraction.endsWith('0'))
  return (isUneven || hasOneMajor) && wouldLoseZero && !AMOUNT_NAME.test(name)
}
