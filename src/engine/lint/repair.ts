import { applyEdits, type Edit, sortEdits } from '../core/edit'
import { MAX_LISTED_DIAGNOSTICS } from '../core/limits'
import { Problem } from '../core/problem'
import { isSameValue } from '../core/value'
import { fingerprint } from './fingerprint'
import { type Diagnostic, diagnosticsOf, type Lint, lint, type Told } from './lint'
import type { FixLevel } from './rule'
import { RULES } from './rules'

export interface RepairOptions {
  level?: 'safe' | 'assumed'
  recount?: boolean
}

export interface Repair {
  text: string
  edits: Edit[]
  /** The first 100, at their places in the text as it came. */
  fixes: Diagnostic[]
  fixCount: number
  values: { before: string; after: string }
  /** What is left to say about the repaired text. */
  result: Lint
}

/** The one fixer. It makes the edits that the level allows, and then proves that they did no more than they said. */
export function repair(
  text: string,
  { level = 'safe', recount = false }: RepairOptions,
  rules = RULES,
): Repair {
  const source = lint(text, { keepFixes: true, rules })
  const before = fingerprint(text)
  const unchanged = {
    text,
    edits: [],
    fixes: [],
    fixCount: 0,
    values: { before, after: before },
    result: source,
  }
  const allowed: Record<FixLevel, boolean> = { safe: true, assumed: level === 'assumed', recount }
  const chosen = source.fixable.filter(({ fix }) => allowed[fix!.level])
  if (chosen.length === 0) {
    return unchanged
  }

  const editsOf = (findings: Told[]): Edit[] => {
    const own = findings.flatMap(({ fix }) => fix!.edits)
    // A new line put before a line comes ahead of that line's new indentation, and a hyphen comes after it.
    const isAbove = (edit: Edit): boolean => edit.start === edit.end && edit.text.endsWith('\n')
    const reindents = findings.some(({ fix }) => fix!.movesLines) ? source.reindents : []
    return sortEdits([
      ...own.filter(isAbove),
      ...reindents,
      ...own.filter((edit) => !isAbove(edit)),
    ])
  }
  const edits = editsOf(chosen)
  const repaired = applyEdits(text, edits)
  const after = fingerprint(repaired)

  const sure = chosen.filter(({ fix }) => fix!.level !== 'assumed')
  const afterSure =
    sure.length === chosen.length ? after : fingerprint(applyEdits(text, editsOf(sure)))
  if (afterSure !== before) {
    throw new Problem('unsafe-repair', 'A safe fix would have changed a key or a value.', {
      values: { before, after: afterSure },
    })
  }

  // The hash is blind to types and nesting, so the result must also read as the source was understood.
  const result = lint(repaired, { keepFixes: true, rules })
  const isSettled = !result.fixable.some(({ fix }) => allowed[fix!.level])
  if (!isSettled || !isSameValue(result.value, source.value)) {
    return unchanged
  }

  const listed = chosen
    .slice(0, MAX_LISTED_DIAGNOSTICS)
    .map((told) =>
      told.fix!.level === 'recount'
        ? { ...told, fix: { ...told.fix!, level: 'assumed' as const } }
        : told,
    )
  return {
    text: repaired,
    edits,
    fixes: diagnosticsOf(text, listed),
    fixCount: chosen.length,
    values: { before, after },
    result,
  }
}
