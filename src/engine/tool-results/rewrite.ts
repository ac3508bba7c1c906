import { countTokens } from '../tokens/count'
import type { Span } from '../toon/fault'
import type { JsonBytes, Splice } from './json-bytes'
import { planFor } from './plan'
import type { ToolResult } from './provider'
import { type ShrinkSettings, type StashTarget, usesStash } from './settings'
import { type PendingStash, type ResultOutcome, type Shrunk, shrink } from './shrink'
import { joinBlocks, runsOfBlocks } from './text-blocks'
import type { SkipReason } from './transform'

/** The changes to make to a message, and what became of each of its tool results. */
export interface Rewrite {
  splices: Splice[]
  /** The forms that results were changed to. */
  forms: Set<string>
  outcomes: ResultOutcome[]
  /** The results that previews stand for. */
  stashes: PendingStash[]
}

/** The sums over some results, and each reason that one of them has. */
export interface Totals {
  before: number
  baseline: number
  after: number
  reasons: SkipReason[]
}

/** Shrinks each result. Throws if the JSON cannot be walked. */
export function rewriteResults(
  json: JsonBytes,
  results: Iterable<ToolResult>,
  settings: ShrinkSettings,
  target?: StashTarget,
): Rewrite {
  const rewrite: Rewrite = { splices: [], forms: new Set(), outcomes: [], stashes: [] }
  for (const run of runsOfBlocks(json, results)) {
    for (const { span, replacement, stash, ...outcome } of shrinkRun(json, run, settings, target)) {
      // Without the stash no query would have been made, so its answer is a loss.
      const isLoss = outcome.reason === 'query' && usesStash(settings)
      rewrite.outcomes.push({
        ...outcome,
        ...(isLoss && { baseline: 0 }),
        isReplay: run[0]?.isReplay,
      })
      if (replacement) {
        rewrite.splices.push({ ...span, bytes: replacement.bytes })
        rewrite.forms.add(replacement.form)
      }
      if (stash) {
        rewrite.stashes.push(stash)
      }
    }
  }
  return rewrite
}

/** Blocks are shrunk one by one, unless they are rows or are too large together. */
function shrinkRun(
  json: JsonBytes,
  run: ToolResult[],
  settings: ShrinkSettings,
  target: StashTarget | undefined,
): (Shrunk & { span: Span })[] {
  const oneByOne = (): (Shrunk & { span: Span })[] =>
    run.map((result) => {
      const { span } = result
      const bytes = json.bytes.subarray(span.start, span.end)
      const text = { bytes, isString: json.isString(span), decode: () => json.text(span) }
      return { ...shrink(text, result, settings, target), span }
    })
  const first = run[0]
  const last = run.at(-1)
  if (settings.transform === 1 || !first || !last || first === last) {
    return oneByOne()
  }

  const joined = joinBlocks(json, run)
  if (!joined.areRows) {
    const apart = oneByOne()
    const { stash, rule } = planFor(first, true, settings, target?.owner).context
    const limit = Math.min(stash?.budget ?? Infinity, rule?.max_tokens ?? Infinity)
    if (totalsOf(apart).after <= limit) {
      return apart
    }
  }
  const together = shrink(joined, first, settings, target)
  const before = run.reduce((sum, { span }) => sum + countTokens(json.text(span)), 0)
  if (!together.replacement || together.after >= before) {
    const isUnstored = together.reason === 'stash-failed'
    return oneByOne().map((block) => (isUnstored ? { ...block, reason: together.reason } : block))
  }
  const span = { start: first.span.start, end: last.span.end }
  return [{ ...together, before, baseline: Math.min(together.baseline, before), span }]
}

export function totalsOf(outcomes: ResultOutcome[]): Totals {
  const sum = (count: 'before' | 'baseline' | 'after'): number =>
    outcomes.reduce((total, outcome) => total + outcome[count], 0)
  const reasons = new Set(outcomes.flatMap(({ reason }) => reason ?? []))
  return {
    before: sum('before'),
    baseline: sum('baseline'),
    after: sum('after'),
    reasons: [...reasons].sort(),
  }
}
