import type { JsonBytes, Splice } from './json-bytes'
import type { ToolResult } from './provider'
import { type ShrinkSettings, shrink } from './shrink'

export interface Rewrite {
  splices: Splice[]
  /** The forms that results were changed to. */
  forms: Set<string>
  /** Tokens in all the results; see `Shrunk`. */
  before: number
  baseline: number
  after: number
}

/** Throws a SyntaxError if the JSON cannot be walked. */
export function rewriteResults(
  json: JsonBytes,
  results: Iterable<ToolResult>,
  settings: ShrinkSettings,
): Rewrite {
  const rewrite: Rewrite = { splices: [], forms: new Set(), before: 0, baseline: 0, after: 0 }
  for (const result of results) {
    const { bytes, form, before, baseline, after } = shrink(json, result, settings)
    rewrite.before += before
    rewrite.baseline += baseline
    rewrite.after += after
    if (!bytes || !form) {
      continue
    }
    rewrite.splices.push({ ...result.span, bytes })
    rewrite.forms.add(form)
  }
  return rewrite
}
