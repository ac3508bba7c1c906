import { spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { findUnpairedSurrogate } from '../core/surrogates'
import { quoted } from '../core/text'
import type { Value } from '../core/value'

import { INDENT_WIDTH } from './lines'
import { UnpairedSurrogate } from './output'
import { Writer } from './writer'

export const DELIMITERS = { comma: ',', tab: '\t', pipe: '|' }

export interface ToonStyle {
  delimiter?: keyof typeof DELIMITERS
  indent?: number
}

/** Kept, since V8 drops the code that it optimised for a class once no instance of it is left. */
const writer = new Writer()

/** Byte for byte what the reference encoder writes, except that numbers stay exact. */
export function writeToon(
  value: Value,
  { delimiter = 'comma', indent = INDENT_WIDTH }: ToonStyle = {},
): string {
  try {
    return writer.document(value, DELIMITERS[delimiter], indent)
  } catch (error) {
    if (error instanceof UnpairedSurrogate) {
      assertWellFormed(value)
    }
    throw error
  }
}

/**
 * Refuses a value with an unpaired surrogate. UTF-8 cannot carry one, and only JSON can escape it.
 */
export function assertWellFormed(value: Value): void {
  const found = findUnpairedSurrogate(value)
  if (!found) {
    return
  }
  const path = spellPath(found)
  const detail = `The text at ${path ? quoted(path, 200) : 'the root'} holds half of a surrogate pair, which only JSON can carry.`
  throw new Problem('unpaired-surrogate', detail, { path })
}
