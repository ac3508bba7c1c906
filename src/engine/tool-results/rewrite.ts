import type { JsonBytes, Splice } from './json-bytes'
import type { ToolResult } from './provider'
import { type ShrinkSettings, shrink, type TokenCounts } from './shrink'

/** The changes to make to a message, and the tokens in all its tool results. */
export interface Rewrite extends TokenCounts {
  splices: Splice[]
  /** The forms that results were changed to. */
  forms: Set<string>
}

/** Shrinks each result. Throws a SyntaxError if the JSON cannot be walked. */
export function rewriteResults(
  json: JsonBytes,
  results: Iterable<ToolResult>,
  settings: ShrinkSettings,
): Rewrite {
  const rewrite: Rewrite = { splices: [], forms: new Set(), before: 0, baseline: 0, after: 0 }
  for (const result of results) {
    const { replacement, before, baseline, after } = shrink(json, result, settings)
    rewrite.before += before
    rewrite.baseline += baseline
    rewrite.after += after
    if (replacement) {
      rewrite.splices.push({ ...result.span, bytes: replacement.bytes })
      rewrite.forms.add(replacement.form)
    }
  }
  return rewrite
}
