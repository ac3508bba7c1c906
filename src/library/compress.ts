import { renderCheapest } from '../engine/pipeline/cheapest'
import { checkOptions } from '../engine/pipeline/options'
import { readSource } from '../engine/pipeline/source'
import { jsonOf } from './json-of'
import { type NoteOptions, tellNotes } from './notes'
import { Options } from './options'
import { inProgramWords } from './wording'

export type FormatName = Exclude<Options['format'], 'auto' | undefined>

export interface Compressed {
  text: string
  format: FormatName
  /** Whether the text has the root key `_packed`. */
  packed: boolean
  tokens: number
  /** Tokens in the value as minified JSON, and never more than in the text that was given. */
  baseline: number
  saved: number
}

/**
 * The form of a value that has the fewest tokens.
 * A string is taken as JSON text, which keeps its numbers exact.
 *
 * @example
 * const { text, saved } = compress(orders, { fields: ['id', 'status'] })
 */
export function compress(value: unknown, options: Options & NoteOptions = {}): Compressed {
  const { onNote, ...given } = options
  return inProgramWords(() => {
    const source = readSource(typeof value === 'string' ? value : jsonOf(value), 'json')
    const rendered = renderCheapest(source, checkOptions(Options, given))
    tellNotes(rendered, onNote)
    const { text, format, isPacked, savings } = rendered
    const { tokens, baseline } = savings
    return { text, format, packed: isPacked, tokens, baseline, saved: baseline - tokens }
  })
}
