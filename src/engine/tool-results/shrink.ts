import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { limits, MIB } from '../core/limits'
import { Problem } from '../core/problem'
import { countTokens } from '../tokens/count'
import { asFile, planFor, type ResultPlan } from './plan'
import type { ToolResult } from './provider'
import type { ShrinkSettings, StashTarget } from './settings'
import type { StashedResult } from './stash/handle'
import type { SkipReason, Transform, TransformContext } from './transform'
import { transform1 } from './transform-1'
import { startOfOversized } from './transform-2/oversized'
import { transform2 } from './transform-2/transform'

/** A released transform never changes. To write results in another way, add a version. */
const TRANSFORMS: Record<ShrinkSettings['transform'], Transform> = { 1: transform1, 2: transform2 }

/** A result's text, which is decoded only if the cache has no answer for it. */
export interface ResultText {
  bytes: Uint8Array
  isString: boolean
  decode(): string
}

/** What became of one tool result. */
export interface ResultOutcome {
  /** Empty if the tool is unknown. */
  tool: string
  /** Its tokens as it came. */
  before: number
  /** What a saving is measured from: for a rewritten result, at most its minified JSON. */
  baseline: number
  /** Its tokens as it goes on. */
  after: number
  /** Why it was left alone, or why its rule was not applied. */
  reason?: SkipReason
  /** The model has seen it on an earlier turn. */
  isReplay?: boolean
  /** It is no result, but the definition of `toon_query`, which the stash must pay for. */
  isOverhead?: boolean
}

/** A result to store. Its text is made only if the store does not have it yet. */
export type PendingStash = Omit<StashedResult, 'text'> & { text(): string }

export interface Shrunk extends ResultOutcome {
  /**
   * The JSON to put in the result's place, and the name of its form. Absent if the result stays.
   */
  replacement?: { bytes: Uint8Array; form: string }
  stash?: PendingStash
}

/** The cache holds no stashed text, which may be megabytes. */
type Cached = Omit<Shrunk, 'stash'> & { stash?: Omit<StashedResult, 'text'> }

/** About what an entry's key and counts take. */
const CACHE_ENTRY_BYTES = 300

/** A client sends its whole history on every turn, so all but the last result are seen again. */
const cache = new LRUCache<string, Cached>({
  maxSize: 8 * MIB,
  sizeCalculation: ({ replacement }) => CACHE_ENTRY_BYTES + (replacement?.bytes.length ?? 0),
})

/** Runs one tool result through the transform that the settings name, unless it must stay. */
export function shrink(
  text: ResultText,
  result: Omit<ToolResult, 'span'>,
  settings: ShrinkSettings,
  target?: StashTarget,
): Shrunk {
  const plan = planFor(result, text.isString, settings, target?.owner)
  if (text.bytes.length > limits.resultBytes) {
    return shrinkOversized(text, plan)
  }
  const shrunk = shrinkByPlan(text, plan)
  if (!shrunk.stash || !target?.failed.has(shrunk.stash.handle)) {
    return shrunk
  }
  const withoutStash = planFor(result, text.isString, settings, undefined)
  return { ...shrinkByPlan(text, withoutStash), reason: 'stash-failed' }
}

/**
 * A result too large to read goes on uncounted. From transform 2 on, a rule's budget still holds.
 */
function shrinkOversized(text: ResultText, { version, leaveBecause, context }: ResultPlan): Shrunk {
  const budget = context.rule?.max_tokens
  if (version === 1 || leaveBecause || budget === undefined) {
    return unchanged(context.tool, 0, 'too-large')
  }
  const { json, form, tokens } = startOfOversized(text.bytes, budget, context)
  const replacement = { bytes: new TextEncoder().encode(json), form }
  return { ...unchanged(context.tool, tokens, 'too-large'), replacement }
}

function shrinkByPlan(text: ResultText, plan: ResultPlan): Shrunk {
  const key = createHash('sha256').update(JSON.stringify(plan)).update(text.bytes).digest('base64')
  const run = (): Shrunk => shrinkText(transformOf(plan), text.decode(), plan.context)
  const cached = cache.get(key)
  if (cached) {
    return {
      ...cached,
      stash: cached.stash && { ...cached.stash, text: () => run().stash?.text() ?? '' },
    }
  }
  const shrunk = run()
  const { stash } = shrunk
  cache.set(key, { ...shrunk, stash: stash && { handle: stash.handle, budget: stash.budget } })
  return shrunk
}

/** The plan's transform, behind the plan's reasons to leave a result alone. */
function transformOf({ version, leaveBecause, keepBecause, mayBeFile }: ResultPlan): Transform {
  return (text, tokens, context) => {
    if (leaveBecause) {
      return leaveBecause
    }
    // Programs print data on one line. A file that people edit has several.
    if (mayBeFile && context.isString && text.trim().includes('\n')) {
      const output = version === 1 ? 'unnamed' : transform2(text, tokens, asFile(context))
      return typeof output === 'string' ? 'unnamed' : output
    }
    const output = TRANSFORMS[version](text, tokens, context)
    return typeof output === 'string' ? (keepBecause ?? output) : output
  }
}

/** Whatever the fault, the model still needs the result. If its rule fails, the defaults apply. */
function shrinkText(transform: Transform, text: string, context: TransformContext): Shrunk {
  const { tool } = context
  const before = countTokens(text)
  try {
    const output = transform(text, before, context)
    if (typeof output === 'string') {
      return unchanged(tool, before, output)
    }
    const { stashed } = output
    return {
      tool,
      replacement: { bytes: new TextEncoder().encode(output.json), form: output.form },
      before,
      baseline: Math.min(output.baseline, before),
      after: output.tokens,
      ...(stashed && { stash: { ...stashed, text: () => stashed.text } }),
    }
  } catch (error) {
    const reason = error instanceof Problem ? error.code : 'internal'
    const fallback = withoutRule(context)
    return fallback
      ? { ...shrinkText(transform, text, fallback), reason }
      : unchanged(tool, before, reason)
  }
}

/** Undefined if no rule is left to blame. From transform 2 on, the budget goes last. */
function withoutRule(context: TransformContext): TransformContext | undefined {
  if (!context.rule) {
    return undefined
  }
  const { match, max_tokens, ...others } = context.rule
  const keepsBudget = context.purpose && max_tokens !== undefined && Object.keys(others).length > 0
  return { ...context, rule: keepsBudget ? { match, max_tokens } : undefined }
}

function unchanged(tool: string, tokens: number, reason: SkipReason): Shrunk {
  return { tool, before: tokens, baseline: tokens, after: tokens, reason }
}
