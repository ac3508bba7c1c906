// Part of transform 2: a change here would change running conversations.

import { KIB } from '../../core/limits'
import { withinTokens } from '../stash/line-budget'
import type { TransformContext, TransformOutput } from '../transform'
import { fitted, jsonOf } from './transform'

const NOTICE = '[Partial result: only its start. Call the tool again and ask for less.]'
/** Few texts average more than this for each token. */
const BYTES_PER_TOKEN = 12
const MAX_START_BYTES = 256 * KIB
/** The inside of a JSON string, up to an escape that was cut in two. */
const WHOLE_ESCAPES = /^(?:[^\\]+|\\u[\da-f]{4}|\\[^u])*/i

/**
 * The start of a result that is too large to read, within a rule's budget. `json` is the result as
 * it stands in its message. The whole is not counted, so no saving is claimed.
 */
export function startOfOversized(
  json: Uint8Array,
  budget: number,
  context: TransformContext,
): TransformOutput {
  const bytes = json.subarray(0, Math.min(budget * BYTES_PER_TOKEN, MAX_START_BYTES))
  // As a stream, the decoder holds back a character that was cut in two.
  const source = new TextDecoder().decode(bytes, { stream: true })
  const start = context.isString ? unescaped(source.slice('"'.length)) : source
  const { text, form, tokens } = fitted(budget, context, (room) => ({
    text: withinTokens(`${NOTICE}\n${start}`, room),
    form: 'preview',
    minified: '',
  }))
  return { json: jsonOf(text, context), form, tokens, baseline: tokens }
}

function unescaped(inside: string): string {
  return JSON.parse(`"${WHOLE_ESCAPES.exec(inside)?.[0]}"`)
}
