import { DELIMITERS, encodeLines } from '@toon-format/toon'
import { limits } from '../core/limits'
import { findPath, spellPath } from '../core/path'
import { outputTooLarge, Problem } from '../core/problem'
import { quoted } from '../core/text'
import type { Value } from '../core/value'

export interface ToonStyle {
  delimiter?: keyof typeof DELIMITERS
  indent?: number
}

const LINES_PER_CHUNK = 2048

/** The reference encoder's text, taken line by line so that the output limit stops it in time. */
export function writeToon(
  value: Value,
  { delimiter = 'comma', indent = 2 }: ToonStyle = {},
): string {
  const chunks: string[] = []
  let lines: string[] = []
  let length = 0
  const options = { delimiter: DELIMITERS[delimiter], indentSize: indent }
  try {
    for (const line of encodeLines(value, options)) {
      length += line.length + 1
      if (length > limits.outputBytes + 1) {
        throw outputTooLarge()
      }
      // Each line is a tree of small strings until it is joined, and many times its own size.
      if (lines.length === LINES_PER_CHUNK) {
        chunks.push(lines.join('\n'))
        lines = []
      }
      lines.push(line)
    }
  } catch (error) {
    if (error instanceof TypeError) {
      assertWellFormed(value)
    }
    throw error
  }
  chunks.push(lines.join('\n'))
  return chunks.join('\n')
}

/**
 * Refuses a value with an unpaired surrogate. UTF-8 cannot carry one, and only JSON can escape it.
 */
export function assertWellFormed(value: Value): void {
  const found = findPath(
    value,
    (item, key) => !key.isWellFormed() || (typeof item === 'string' && !item.isWellFormed()),
  )
  if (!found) {
    return
  }
  const path = spellPath(found)
  const detail = `The text at ${path ? quoted(path, 200) : 'the root'} holds half of a surrogate pair, which only JSON can carry.`
  throw new Problem('unpaired-surrogate', detail, { path })
}
