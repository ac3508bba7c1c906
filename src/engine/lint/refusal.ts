import { Problem, type ProblemCode } from '../core/problem'
import { plural } from '../core/text'
import type { Lint } from './lint'

/** Refuses a document with its first error, and all its diagnostics. */
export function invalidToon(
  code: ProblemCode,
  { diagnostics, errors }: Lint,
  isRepaired = false,
): Problem {
  const { message, line, column } = diagnostics.find(({ severity }) => severity === 'error')!
  const more =
    errors > 1 ? ` There ${errors > 2 ? 'are' : 'is'} ${plural(errors - 1, 'more error')}.` : ''
  const hint = isRepaired
    ? 'These faults are left after repair, and their lines are those of the text that /v1/repair gives.'
    : undefined
  return new Problem(code, message + more, { line, column, diagnostics, hint })
}
