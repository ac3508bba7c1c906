import type { ShapingRule } from '../pipeline/shaping-rule'

/**
 * Rewrites the text of one tool result, which costs `tokens`, or returns undefined to leave it.
 * It must be a pure function of its arguments: a provider's prompt cache survives only if a result
 * is written in the same way on every turn.
 */
export type Transform = (
  text: string,
  tokens: number,
  context: TransformContext,
) => TransformOutput | undefined

/** All that a transform may depend on besides the text. It is part of the cache key. */
export interface TransformContext {
  tool: string
  isError: boolean
  /** Whether the text came inside a JSON string. Gemini's results come as JSON values instead. */
  isString: boolean
  /** The result must stay an object, so text goes in as `{"output": …}`. */
  needsWrapper: boolean
  /** The first rule that matches the tool's name. */
  rule: ShapingRule | undefined
  hint: boolean
}

export interface TransformOutput {
  /** The JSON to put in the result's place. */
  json: string
  /** Such as `toon` or `packed-json`. */
  form: string
  tokens: number
  /** The tokens of the result as minified JSON. */
  baseline: number
}
