// Transform 1 is released, and test/engine/pins.test.js holds it to what it wrote then.

import { assertFewShapes } from '../core/shapes'
import { withoutBom } from '../core/text'
import { readJson } from '../formats/json'
import { renderCheapest } from '../pipeline/cheapest'
import { Minified } from '../pipeline/minified'
import type { ViewOptions } from '../pipeline/options'
import type { Source } from '../pipeline/source'
import { countTokens } from '../tokens/count'
import { isEnvelope, isVerbatimTool, kindOfTool, type ToolKind } from './tool-kinds'
import type { SkipReason, TransformContext, TransformOutput } from './transform'

export const HINT =
  'Tool data is TOON or JSON: name[N]{a,b}: heads N rows of a,b; _packed explains any packing; <text N> stands for the block of that number below.'

const STARTS_AS_JSON = /^\s*[[{]/

/** Writes a result that is a JSON object or array in its cheapest form, if that saves tokens. */
export function transform1(
  text: string,
  tokens: number,
  context: TransformContext,
): TransformOutput | SkipReason {
  if (!STARTS_AS_JSON.test(text)) {
    return 'not-json'
  }
  const { match: _match, skip: _skip, stash: _stash, ...ruleOptions } = context.rule ?? {}
  const source = readOneValue(text)
  // The form is chosen by the name in the call, as it was when this transform was released. What
  // else is known of the tool can only leave a result alone.
  const options = optionsFor(
    kindOfTool(context.wrapper ?? context.tool),
    ruleOptions,
    source,
    tokens,
  )
  const isFile =
    isVerbatimTool(context.tool) && !optionsFor('verbatim', ruleOptions, source, tokens)
  if (!options || isFile) {
    return 'verbatim'
  }

  const written = write(source, options, context.hint)
  const { form, baseline } = written
  const json = JSON.stringify(context.needsWrapper ? { output: written.text } : written.text)
  // A result that came as a JSON value may reach the model as JSON, so the text in its place must
  // be cheaper even with its escapes.
  const cost = context.isString ? written.tokens : countTokens(json)
  const costToBeat = context.isString ? tokens : baseline
  return cost < costToBeat ? { json, form, tokens: cost, baseline } : 'no-saving'
}

/** Not `readSource`: what that accepts, and the baseline that it gives, are free to change. */
function readOneValue(text: string): Source {
  const value = readJson(withoutBom(text))
  assertFewShapes(value, text)
  const minified = new Minified(value)
  return {
    value,
    format: 'json',
    notes: [],
    minified,
    baseline: (tokenizer) => minified.tokens(tokenizer),
  }
}

/**
 * The rule's options with the defaults for this kind of tool. Undefined if the result must stay.
 */
function optionsFor(
  kind: ToolKind,
  ruleOptions: ViewOptions,
  source: Source,
  tokens: number,
): ViewOptions | undefined {
  if (kind === 'listing' && !ruleOptions.format) {
    return { format: 'auto', pack: 'tables', ...ruleOptions }
  }
  if (kind !== 'verbatim') {
    return ruleOptions
  }
  // A budget that a file's text already fits is no reason to rewrite it.
  const { max_tokens: budget, keep: _keep, ...otherOptions } = ruleOptions
  if (budget !== undefined && tokens > budget) {
    return ruleOptions
  }
  if (Object.keys(otherOptions).length > 0) {
    return otherOptions
  }
  return isEnvelope(source.value) ? { format: 'blocks' } : undefined
}

function write(
  source: Source,
  options: ViewOptions,
  hint: boolean,
): { text: string; form: string; tokens: number; baseline: number } {
  const hintLine = `${HINT}\n`
  const hintTokens = hint ? countTokens(hintLine) : 0
  const rendered = renderCheapest(source, {
    ...options,
    max_tokens: options.max_tokens && Math.max(options.max_tokens - hintTokens, 1),
    // One vocabulary for every model, so that a change of model does not change the history.
    tokenizer: 'o200k_base',
  })
  if (!rendered.savings) {
    throw new Error('The cheapest form was rendered without its token counts.')
  }
  const form = rendered.isPacked ? `packed-${rendered.format}` : rendered.format
  const text = hint ? hintLine + rendered.text : rendered.text
  const tokens = hint ? countTokens(text) : rendered.savings.tokens
  return { text, form, tokens, baseline: rendered.savings.baseline }
}
