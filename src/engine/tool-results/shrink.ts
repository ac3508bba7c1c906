import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { MAX_BODY_BYTES, MIB } from '../core/limits'
import { ruleFor, type ShapingRule } from '../pipeline/shaping-rule'
import { countTokens } from '../tokens/count'
import type { JsonBytes } from './json-bytes'
import type { ToolResult } from './provider'
import type { Transform, TransformContext } from './transform'
import { transform1 } from './transform-1'

export { HINT } from './transform-1'

/** A released transform never changes. To write results in another way, add a version. */
const TRANSFORMS = { 1: transform1 } satisfies Record<number, Transform>

export type TransformVersion = keyof typeof TRANSFORMS

export interface ShrinkSettings {
  transform: TransformVersion
  rules: ShapingRule[]
  /** Whether a rewritten result begins with a line that explains its notation. */
  hint: boolean
}

export interface TokenCounts {
  /** As the result came. */
  before: number
  /** What a saving is measured from: for a rewritten result, at most its minified JSON. */
  baseline: number
  /** As the result goes on. */
  after: number
}

export interface Shrunk extends TokenCounts {
  /**
   * The JSON to put in the result's place, and the name of its form. Absent if the result stays.
   */
  replacement?: { bytes: Uint8Array; form: string }
}

/** About what an entry's key and counts take. */
const CACHE_ENTRY_BYTES = 300

/** A client sends its whole history on every turn, so all but the last result are seen again. */
const cache = new LRUCache<string, Shrunk>({
  maxSize: 8 * MIB,
  sizeCalculation: ({ replacement }) => CACHE_ENTRY_BYTES + (replacement?.bytes.length ?? 0),
})

/** Runs one tool result through the transform that the settings name. */
export function shrink(json: JsonBytes, result: ToolResult, settings: ShrinkSettings): Shrunk {
  const { span, tool, isError, needsWrapper = false } = result
  if (span.end - span.start > MAX_BODY_BYTES) {
    return unchanged(0)
  }
  const context: TransformContext = {
    tool,
    isError,
    isString: json.isString(span),
    needsWrapper,
    rule: ruleFor(settings.rules, tool),
    hint: settings.hint,
  }
  const key = createHash('sha256')
    .update(JSON.stringify([settings.transform, context]))
    .update(json.bytes.subarray(span.start, span.end))
    .digest('base64')

  let shrunk = cache.get(key)
  if (!shrunk) {
    shrunk = applyTransform(TRANSFORMS[settings.transform], () => json.text(span), context)
    cache.set(key, shrunk)
  }
  return shrunk
}

function applyTransform(
  transform: Transform,
  readText: () => string,
  context: TransformContext,
): Shrunk {
  let before = 0
  try {
    const text = readText()
    before = countTokens(text)
    const output = transform(text, before, context)
    if (!output) {
      return unchanged(before)
    }
    return {
      replacement: { bytes: new TextEncoder().encode(output.json), form: output.form },
      before,
      baseline: Math.min(output.baseline, before),
      after: output.tokens,
    }
  } catch {
    // Whatever the fault, the model still needs the result, so it goes on as it came.
    return unchanged(before)
  }
}

function unchanged(tokens: number): Shrunk {
  return { before: tokens, baseline: tokens, after: tokens }
}
