import { MAX_DEPTH, MAX_OUTPUT_BYTES, MAX_VALUES } from '../core/limits'
import { ExactNumber, NUMBER_PATTERN, readNumber, SAFE_DIGITS } from '../core/number'
import { outputTooLarge, tooDeep, tooManyValues } from '../core/problem'
import { placeOf } from '../core/text'
import { isContainer, setOwn, type Value, type ValueObject } from '../core/value'
import { explainJson } from './json-fault'

/** What already counts against the limits, when the text is one part of a larger value. */
interface Tally {
  values: number
  depth?: number
}

/**
 * The native parser, with exact numbers. A number that a double cannot hold is swapped for a marked string before
 * parsing and restored after: a reviver is many times slower, and lossless-json needs 125 MB for one 4 MB string.
 */
export function readJson(text: string, tally: Tally = { values: 0 }): Value {
  const exact = scan(text, tally)
  try {
    if (exact.length === 0) {
      return JSON.parse(text)
    }
    const mark = markAbsentFrom(text)
    return restore(JSON.parse(withMarks(text, exact, mark)), mark, text)
  } catch (error) {
    throw error instanceof SyntaxError ? explainJson(text) : error
  }
}

export function writeJson(value: Value, indent = 0): string {
  const survey = { length: 0, hasExact: false }
  measure(value, survey, indent, 1)
  if (survey.length > MAX_OUTPUT_BYTES) {
    throw outputTooLarge()
  }
  return survey.hasExact
    ? writeExact(value, ' '.repeat(indent), indent ? '\n' : '')
    : JSON.stringify(value, null, indent)
}

/** The index of the quote that closes the string opened at `open`, or the text's length. */
function stringEnd(text: string, open: number): number {
  for (let close = text.indexOf('"', open + 1); close >= 0; close = text.indexOf('"', close + 1)) {
    let before = close - 1
    while (text.charCodeAt(before) === 0x5c) {
      before--
    }
    if ((close - before) % 2 === 1) {
      return close
    }
  }
  return text.length
}

/** Checks the limits before anything is built, and finds where the numbers begin that need keeping. */
function scan(text: string, tally: Tally): number[] {
  const exact: number[] = []
  let depth = tally.depth ?? 0
  let values = tally.values
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === 0x22) {
      at = stringEnd(text, at)
      values++
    } else if (code === 0x3a) {
      values-- // The string before a colon was a key.
    } else if (code === 0x7b || code === 0x5b) {
      if (++depth > MAX_DEPTH) {
        throw tooDeep(placeOf(text, at))
      }
      values++
    } else if (code === 0x7d || code === 0x5d) {
      depth--
    } else if (code > 0x2c) {
      const start = at
      let hasExponent = false
      for (let next = text.charCodeAt(at + 1); isInWord(next); next = text.charCodeAt(++at + 1)) {
        if (next > 0x39) {
          hasExponent = true
        }
      }
      if (++values > MAX_VALUES) {
        break
      }
      if (code > 0x39 || (!hasExponent && at - start < SAFE_DIGITS)) {
        continue
      }
      const token = text.slice(start, at + 1)
      const number = NUMBER_PATTERN.test(token) ? readNumber(token) : 0
      if (number instanceof ExactNumber) {
        exact.push(start)
      }
    }
  }
  if (values > MAX_VALUES) {
    throw tooManyValues()
  }
  tally.values = values
  return exact
}

/** Part of a number, or of `true`, `false` or `null`. */
function isInWord(code: number): boolean {
  return (
    (code >= 0x2d && code <= 0x39) ||
    code === 0x2b ||
    ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a)
  )
}

/** Random, because escapes let a text spell any fixed mark without containing it. */
function markAbsentFrom(text: string): string {
  const mark = crypto.randomUUID().slice(-10)
  return text.includes(mark) ? markAbsentFrom(text) : mark
}

function wordEnd(text: string, start: number): number {
  let end = start
  while (isInWord(text.charCodeAt(end))) {
    end++
  }
  return end
}

function withMarks(text: string, starts: number[], mark: string): string {
  const chunks: string[] = []
  let at = 0
  // Joined in chunks, since the pieces are many times the size of their text.
  for (let from = 0; from < starts.length; from += 4096) {
    const pieces = starts.slice(from, from + 4096).map((start) => {
      const before = text.slice(at, start)
      at = wordEnd(text, start)
      // In brackets, so that a number in a key's place stays a syntax error.
      return `${before}["${mark}",${start}]`
    })
    chunks.push(pieces.join(''))
  }
  return [...chunks, text.slice(at)].join('')
}

function restore(value: Value, mark: string, text: string): Value {
  if (!isContainer(value)) {
    return value
  }
  if (Array.isArray(value)) {
    if (value[0] === mark) {
      return readNumber(text.slice(value[1] as number, wordEnd(text, value[1] as number)))
    }
    for (let index = 0; index < value.length; index++) {
      value[index] = restore(value[index]!, mark, text)
    }
  } else {
    for (const key in value) {
      setOwn(value, key, restore(value[key]!, mark, text))
    }
  }
  return value
}

/** A lower bound on the text's length: a table's header can stand for far more JSON than memory holds. */
function measure(
  value: Value,
  survey: { length: number; hasExact: boolean },
  indent: number,
  depth: number,
): void {
  survey.length += 1 + indent * (depth - 1)
  if (typeof value === 'string') {
    survey.length += value.length
  } else if (typeof value !== 'object' || value === null) {
    return
  } else if (value instanceof ExactNumber) {
    survey.hasExact = true
    survey.length += value.text.length - 1
  } else if (Array.isArray(value)) {
    for (const item of value) {
      measure(item, survey, indent, depth + 1)
    }
  } else {
    for (const key in value) {
      if (survey.length > MAX_OUTPUT_BYTES) {
        return
      }
      survey.length += key.length > 24 ? JSON.stringify(key).length : key.length
      measure(value[key]!, survey, indent, depth + 1)
    }
  }
}

function writeExact(value: Value, indent: string, margin: string): string {
  if (!isContainer(value)) {
    return value instanceof ExactNumber ? value.text : JSON.stringify(value)
  }
  const inner = margin + indent
  const isArray = Array.isArray(value)
  const members = isArray
    ? value.map((item) => writeExact(item, indent, inner))
    : Object.keys(value).map((key) =>
        [JSON.stringify(key), writeExact((value as ValueObject)[key]!, indent, inner)].join(
          indent ? ': ' : ':',
        ),
      )
  const [open, close] = isArray ? '[]' : '{}'
  return members.length === 0
    ? `${open}${close}`
    : [open, inner, members.join(`,${inner}`), margin, close].join('')
}
