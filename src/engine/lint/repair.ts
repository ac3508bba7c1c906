import { applyEdits, type Edit, sortEdits } from '../core/edit'
import { MAX_LISTED_DIAGNOSTICS } from '../core/limits'
import { Problem } from '../core/problem'
import { isSameValue } from '../core/value'
import { fingerprint } from './fingerprint'
import { type Diagnostic, diagnosticsOf, type FixableFinding, type Lint, lint } from './lint'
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

/**
 * The one fixer. It makes the edits that the level allows, and then proves that they did no more
 * than they said.
 */
export function repair(
  text: string,
  { level = 'safe', recount = false }: RepairOptions,
  rules = RULES,
): Repair {
  const source = lint(text, { keepFixes: true, rules })
  const unchanged = {
    text,
    edits: [],
    fixes: [],
    fixCount: 0,
    // Hashed on demand: a conversion or a write with nothing to fix never reads it.
    get values() {
      const hash = fingerprint(text)
      return { before: hash, after: hash }
    },
    result: source,
  }
  const allowed: Record<FixLevel, boolean> = { safe: true, assumed: level === 'assumed', recount }
  const chosen = source.fixable.filter(({ fix }) => allowed[fix.level])
  if (chosen.length === 0) {
    return unchanged
  }

  const edits = editsOf(chosen, source.reindents)
  const repaired = applyEdits(text, edits)
  const before = fingerprint(text)
  const after = fingerprint(repaired)

  const sure = chosen.filter(({ fix }) => fix.level !== 'assumed')
  const afterSure =
    sure.length === chosen.length
      ? after
      : fingerprint(applyEdits(text, editsOf(sure, source.reindents)))
  if (afterSure !== before) {
    throw new Problem('unsafe-repair', 'A safe fix would have changed a key or a value.', {
      values: { before, after: afterSure },
    })
  }

  // The hash is blind to types and nesting, so the result must also read as the source was
  // understood.
  const result = lint(repaired, { keepFixes: true, rules })
  const isSettled = !result.fixable.some(({ fix }) => allowed[fix.level])
  if (!isSettled || !isSameValue(result.value, source.value)) {
    return unchanged
  }

  const listed = chosen.slice(0, MAX_LISTED_DIAGNOSTICS).map(withRecountAsAssumed)
  return {
    text: repaired,
    edits,
    fixes: diagnosticsOf(text, listed),
    fixCount: chosen.length,
    values: { before, after },
    result,
  }
}

function editsOf(findings: FixableFinding[], reindents: Edit[]): Edit[] {
  const edits = findings.flatMap(({ fix }) => fix.edits)
  const movesLines = findings.some(({ fix }) => fix.movesLines)
  // Edits at one offset keep this order: a line inserted above, the indentation, then a hyphen.
  return sortEdits([
    ...edits.filter(insertsLine),
    ...(movesLines ? reindents : []),
    ...edits.filter((edit) => !insertsLine(edit)),
  ])
}

function insertsLine(edit: Edit): boolean {
  return edit.start === edit.end && edit.text.endsWith('\n')
}

/** A diagnostic has no `recount` level, so a recount that was made is listed as an assumption. */
function withRecountAsAssumed(finding: FixableFinding): FixableFinding {
  if (finding.fix.level !== 'recount') {
    return finding
  }
  return { ...finding, fix: { ...finding.fix, level: 'assumed' } }
}
