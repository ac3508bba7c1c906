import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { MAX_BODY_BYTES, MIB } from '../core/limits'
import { renderCheapest } from '../pipeline/cheapest'
import type { ViewOptions } from '../pipeline/options'
import { ruleFor, type ShapingRule } from '../pipeline/shaping-rule'
import { readSource } from '../pipeline/source'
import { countTokens } from '../tokens/count'
import type { JsonBytes } from './json-bytes'
import type { ToolResult } from './provider'
import { isEnvelope, kindOfTool, type ToolKind } from './tool-kinds'

export const HINT =
  'Tool data is TOON or JSON: name[N]{a,b}: heads N rows of a,b; _packed explains any packing; <text N> stands for the block of that number below.'

export interface ShrinkSettings {
  rules: ShapingRule[]
  hint: boolean
}

export interface Shrunk {
  /** The JSON to put in the result's place; undefined if it stays. */
  bytes: Uint8Array | undefined
  form: string | undefined
  /** Tokens as it came, as minified JSON if it was changed, and as it goes. */
  before: number
  baseline: number
  after: number
}

/** A history is replayed on every turn, so all but its last result have been seen before. */
const remembered = new LRUCache<string, Shrunk>({
  maxSize: 8 * MIB,
  sizeCalculation: ({ bytes }) => 300 + (bytes?.length ?? 0),
})

/**
 * Transform 1: a pure function of one result, its tool's name and the settings, so that a provider's prompt cache
 * survives. It is pinned by golden tests. For that reason it counts with one vocabulary, whatever the model.
 */
export function shrink(
  json: JsonBytes,
  result: ToolResult,
  { rules, hint }: ShrinkSettings,
): Shrunk {
  const { span, tool, isError, needsWrapper } = result
  const kept = (tokens: number): Shrunk => ({
    bytes: undefined,
    form: undefined,
    before: tokens,
    baseline: tokens,
    after: tokens,
  })
  if (span.end - span.start > MAX_BODY_BYTES) {
    return kept(0)
  }
  const { match: _match, skip, ...options } = ruleFor(rules, tool) ?? {}
  const kind = skip || isError ? undefined : kindOfTool(tool)
  const key = createHash('sha256')
    .update(JSON.stringify([kind, options, hint, needsWrapper]))
    .update(json.bytes.subarray(span.start, span.end))
    .digest('base64')
  const known = remembered.get(key)
  if (known) {
    return known
  }

  let shrunk = kept(0)
  try {
    const isText = json.isString(span)
    const text: string = isText ? JSON.parse(json.source(span)) : json.source(span)
    shrunk = kept(countTokens(text))
    const converted =
      kind && /^\s*[[{]/.test(text)
        ? convert(text, kind, fitting(options, shrunk.before, kind), hint)
        : undefined
    const replacement = JSON.stringify(
      needsWrapper ? { output: converted?.text } : (converted?.text ?? ''),
    )
    // JSON in the request may reach the model as JSON, so text in its place must be cheaper even with its escapes.
    const cost = isText ? (converted?.tokens ?? 0) : countTokens(replacement)
    if (converted && cost < (isText ? shrunk.before : converted.baseline)) {
      const bytes = Buffer.from(replacement)
      shrunk = {
        bytes: new Uint8Array(bytes),
        form: converted.form,
        before: shrunk.before,
        baseline: Math.min(converted.baseline, shrunk.before),
        after: cost,
      }
    }
  } catch {
    // Whatever the fault, the result goes on as it was.
  }
  remembered.set(key, shrunk)
  return shrunk
}

/** A budget that a file's text fits is no reason to rewrite it. */
function fitting(
  { max_tokens, ...others }: ViewOptions,
  tokens: number,
  kind: ToolKind,
): ViewOptions {
  return max_tokens === undefined || (kind === 'verbatim' && tokens <= max_tokens)
    ? others
    : { ...others, max_tokens }
}

function convert(
  text: string,
  kind: ToolKind,
  ruled: ViewOptions,
  hint: boolean,
): { text: string; form: string; tokens: number; baseline: number } | undefined {
  const source = readSource(text, 'json')
  const isRuled = Object.keys(ruled).length > 0
  if (kind === 'verbatim' && !isRuled && !isEnvelope(source.value)) {
    return undefined
  }
  const byKind: ViewOptions =
    kind === 'listing' && !ruled.format
      ? { format: 'auto', pack: 'tables' }
      : kind === 'verbatim' && !isRuled
        ? { format: 'blocks' }
        : {}
  const hintTokens = hint ? countTokens(`${HINT}\n`) : 0
  const max_tokens = ruled.max_tokens && Math.max(ruled.max_tokens - hintTokens, 1)
  const rendered = renderCheapest(source, {
    ...byKind,
    ...ruled,
    max_tokens,
    tokenizer: 'o200k_base',
  })
  const form = rendered.isPacked ? `packed-${rendered.format}` : rendered.format
  const { tokens, baseline } = rendered.savings!
  if (!hint) {
    return { text: rendered.text, form, tokens, baseline }
  }
  const hinted = `${HINT}\n${rendered.text}`
  return { text: hinted, form, tokens: countTokens(hinted), baseline }
}
