import { Problem, type ProblemCode } from '../core/problem'
import { plural } from '../core/text'
import type { Value } from '../core/value'
import type { Notes, ReadSettings } from '../formats/format'
import { readToon } from '../toon/read'
import { type Lint, lint } from './lint'
import { type Repair, repair } from './repair'

/** Reads TOON for the pipeline: repaired if that was asked for, and refused with the real cause if it is broken. */
export function readChecked(text: string, settings: ReadSettings, notes: Notes): Value {
  if (settings.repair || settings.recount) {
    const mended = repair(text, { level: settings.repair, recount: settings.recount })
    if (!mended.result.valid) throw invalidToon('invalid-toon', mended.result, mended.fixCount > 0)
    notes.push(...describeFixes(mended))
    return mended.result.value
  }
  try {
    return readToon(text, settings)
  } catch (error) {
    const isDefault = settings.strict !== false && (settings.indentSize ?? 2) === 2
    throw isDefault && error instanceof Problem && error.code === 'invalid-toon'
      ? invalidToon('invalid-toon', lint(text))
      : error
  }
}

export function invalidToon(code: ProblemCode, { diagnostics, errors }: Lint, isRepaired = false): Problem {
  const { message, line, column } = diagnostics.find(({ severity }) => severity === 'error')!
  const more = errors > 1 ? ` There ${errors > 2 ? 'are' : 'is'} ${plural(errors - 1, 'more error')}.` : ''
  const hint = isRepaired
    ? 'These faults are left after repair, and their lines are those of the text that /v1/repair gives.'
    : undefined
  return new Problem(code, message + more, { line, column, diagnostics, hint })
}

function describeFixes({ fixes, fixCount }: Repair): Notes {
  const notes = fixes.map(
    ({ line, code, fix, remedy }) => `repaired ${code} at line ${line}${fix === 'safe' ? '' : ` (${remedy})`}`,
  )
  return fixCount > 1 ? [`${fixCount} fixes`, ...notes] : notes
}
