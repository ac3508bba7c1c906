import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { MAX_BODY_BYTES, MIB } from '../core/limits'
import { Problem } from '../core/problem'
import { wildcard } from '../core/wildcard'
import type { ShapingRule } from '../pipeline/shaping-rule'
import { countTokens } from '../tokens/count'
import type { JsonBytes } from './json-bytes'
import type { ToolResult } from './provider'
import type { ShrinkSettings } from './settings'
import { type CalledTool, calledTool } from './tool-call'
import type { SkipReason, Transform, TransformContext } from './transform'
import { transform1 } from './transform-1'

/** A released transform never changes. To write results in another way, add a version. */
const TRANSFORMS: Record<ShrinkSettings['transform'], Transform> = { 1: transform1 }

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
}

export interface Shrunk extends ResultOutcome {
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

/** Runs one tool result through the transform that the settings name, unless it must stay. */
export function shrink(json: JsonBytes, result: ToolResult, settings: ShrinkSettings): Shrunk {
  const { span, needsWrapper = false } = result
  const tool = calledTool(result.call)
  if (span.end - span.start > MAX_BODY_BYTES) {
    return unchanged(tool.name, 0, 'too-large')
  }
  const context: TransformContext = {
    tool: tool.name,
    wrapper: tool.wrapper,
    isString: json.isString(span),
    needsWrapper,
    rule: ruleForTool(settings.rules, tool),
    hint: settings.hint,
  }
  const mayBeFile = tool.name === '' && settings.unnamed !== 'shrink'
  const reason = reasonToLeave(result, tool, mayBeFile, settings.rules)
  const key = createHash('sha256')
    .update(JSON.stringify([settings.transform, context, reason, mayBeFile]))
    .update(json.bytes.subarray(span.start, span.end))
    .digest('base64')

  let shrunk = cache.get(key)
  if (!shrunk) {
    const transform: Transform = (text, tokens, given) => {
      // Programs print data on one line. A file that people edit has several.
      const looksLikeFile = mayBeFile && given.isString && text.trim().includes('\n')
      return (
        reason ?? (looksLikeFile ? 'unnamed' : TRANSFORMS[settings.transform](text, tokens, given))
      )
    }
    shrunk = shrinkText(transform, json.text(span), context)
    cache.set(key, shrunk)
  }
  return shrunk
}

/** The first rule for the tool or for its wrapper. */
function ruleForTool(rules: ShapingRule[], { name, wrapper }: CalledTool): ShapingRule | undefined {
  return rules.find(({ match }) => [name, wrapper ?? name].some(wildcard(match)))
}

/** Why a result stays, whatever its text. */
function reasonToLeave(
  { call, isError }: ToolResult,
  tool: CalledTool,
  mayBeFile: boolean,
  rules: ShapingRule[],
): SkipReason | undefined {
  if (call.isForProgram) {
    return 'program'
  }
  if (isError) {
    return 'error'
  }
  if (ruleForTool(rules, tool)?.skip || ruleForTool(rules, { ...tool, wrapper: undefined })?.skip) {
    return 'rule'
  }
  // Without a name, it may be the result of a tool that a rule skips.
  return mayBeFile && rules.some(({ skip }) => skip) ? 'unnamed' : undefined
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
    return {
      tool,
      replacement: { bytes: new TextEncoder().encode(output.json), form: output.form },
      before,
      baseline: Math.min(output.baseline, before),
      after: output.tokens,
    }
  } catch (error) {
    const reason = error instanceof Problem ? error.code : 'internal'
    return context.rule
      ? { ...shrinkText(transform, text, { ...context, rule: undefined }), reason }
      : unchanged(tool, before, reason)
  }
}

function unchanged(tool: string, tokens: number, reason: SkipReason): Shrunk {
  return { tool, before: tokens, baseline: tokens, after: tokens, reason }
}
