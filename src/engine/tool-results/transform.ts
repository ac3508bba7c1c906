import type { ProblemCode } from '../core/problem'
import type { ToolRule } from './settings'
import type { StashedResult } from './stash/handle'
import type { Purpose } from './transform-2/purpose'

/**
 * Rewrites the text of one tool result, which costs `tokens`, or says why it is left alone.
 * It must be a pure function of its arguments: a provider's prompt cache survives only if a result
 * is written in the same way on every turn.
 */
export type Transform = (
  text: string,
  tokens: number,
  context: TransformContext,
) => TransformOutput | SkipReason

/**
 * Why a result was left alone, or its rule was not applied. docs/llm-gateway.md explains each.
 * A problem's code names a fault in the result or the rule.
 */
export type SkipReason =
  | 'error'
  | 'program'
  | 'rule'
  | 'unnamed'
  | 'verbatim'
  | 'not-json'
  | 'no-saving'
  | 'structured-content'
  | 'no-transform'
  | 'signed'
  | 'query'
  | 'stash-failed'
  | ProblemCode

/** All that a transform may depend on besides the text. It is part of the cache key. */
export interface TransformContext {
  /** The tool that ran; empty if that is unknown. */
  tool: string
  /** The tool through which it was called, such as `call_tool`. */
  wrapper: string | undefined
  /** Whether the text came inside a JSON string. Gemini's results come as JSON values instead. */
  isString: boolean
  /** The result must stay an object, so text goes in as `{"output": …}`. */
  needsWrapper: boolean
  /** The first rule that matches the tool's name. */
  rule: ToolRule | undefined
  hint: boolean
  /** From transform 2 on: what the call returns. */
  purpose?: Purpose
  /** The result reports an error or goes to a program. It may be stashed, but not reshaped. */
  isProtected?: boolean
  /** Set if a result over `budget` tokens is to be stashed. `owner` goes into its handle. */
  stash?: { budget: number; owner: string }
}

export interface TransformOutput {
  /** The JSON to put in the result's place. */
  json: string
  /** Such as `toon` or `packed-json`. */
  form: string
  tokens: number
  /** The tokens of the result as minified JSON. */
  baseline: number
  /** Set if `json` is a preview of this. */
  stashed?: StashedResult
}
