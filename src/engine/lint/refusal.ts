import { Problem, type ProblemCode } from '../core/problem'
import { plural } from '../core/text'
import type { Lint } from './lint'

/** Refuses a document with its first error, and all its diagnostics. */
export function invalidToon(
  code: ProblemCode,
  { diagnostics, errors }: Lint,
  isRepaired = false,
): Problem {
  const first = diagnostics.find(({ severity }) => severity === 'error')
  if (!first) {
    throw new Error('A document with no errors cannot be refused.')
  }
  const { message, line, column } = first
  const others = errors - 1
  const verb = others > 1 ? 'are' : 'is'
  const more = others > 0 ? ` There ${verb} ${plural(others, 'more error')}.` : ''
  const hint = isRepaired
    ? 'These faults are left after repair, and their lines are those of the text that /v1/repair gives.'
    : undefined
  return new Problem(code, message + more, { line, column, diagnostics, hint })
}
