import type { JsonBytes, Splice } from './json-bytes'
import type { ToolResult } from './provider'
import type { ShrinkSettings } from './settings'
import { type ResultOutcome, shrink } from './shrink'
import type { SkipReason } from './transform'

/** The changes to make to a message, and what became of each of its tool results. */
export interface Rewrite {
  splices: Splice[]
  /** The forms that results were changed to. */
  forms: Set<string>
  outcomes: ResultOutcome[]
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
): Rewrite {
  const rewrite: Rewrite = { splices: [], forms: new Set(), outcomes: [] }
  for (const result of results) {
    const { replacement, ...outcome } = shrink(json, result, settings)
    rewrite.outcomes.push(outcome)
    if (replacement) {
      rewrite.splices.push({ ...result.span, bytes: replacement.bytes })
      rewrite.forms.add(replacement.form)
    }
  }
  return rewrite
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
