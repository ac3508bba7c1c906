import { Problem } from '../core/problem'
import type { Value } from '../core/value'
import { lint } from '../lint/lint'
import { invalidToon } from '../lint/refusal'
import { type Repair, repair } from '../lint/repair'
import { readToon } from '../toon/read'
import type { Notes, ReadSettings } from './format'

/**
 * Reads TOON for the pipeline: repaired if that was asked for, and refused with the real cause if
 * it is broken.
 */
export function readChecked(text: string, settings: ReadSettings, notes: Notes): Value {
  if (settings.repair || settings.recount) {
    const repaired = repair(text, { level: settings.repair, recount: settings.recount })
    if (!repaired.result.valid) {
      throw invalidToon('invalid-toon', repaired.result, repaired.fixCount > 0)
    }
    notes.push(...describeFixes(repaired))
    return repaired.result.value
  }
  try {
    return readToon(text, settings)
  } catch (error) {
    // The linter explains a fault better, but knows only the default settings.
    const hasDefaultSettings = settings.strict !== false && (settings.indentSize ?? 2) === 2
    if (hasDefaultSettings && error instanceof Problem && error.code === 'invalid-toon') {
      throw invalidToon('invalid-toon', lint(text))
    }
    throw error
  }
}

function describeFixes({ fixes, fixCount }: Repair): Notes {
  const notes = fixes.map(
    ({ line, code, fix, remedy }) =>
      `repaired ${code} at line ${line}${fix === 'safe' ? '' : ` (${remedy})`}`,
  )
  return fixCount > 1 ? [`${fixCount} fixes`, ...notes] : notes
}
