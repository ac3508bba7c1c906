import type { Value } from '../core/value'
import { readToon } from '../toon/read'
import type { ReadOptions } from '../toon/scopes'
import { type Diagnostic, diagnosticsOf, type RuleFinding } from './lint'
import { RULES } from './rules'
import { otherFormat } from './rules/other-format'
import { trailingSpace } from './rules/trailing-space'
import { endWatching, listenerFor } from './watch'

const MAX_FIRST_WARNINGS = 3

/** Trailing spaces change no value, so whoever only wants the data need not hear of them. */
const MISREAD_RULES = RULES.filter((rule) => rule.watch && rule !== trailingSpace)

/** Reads TOON, and in the same pass finds the first warnings that the validator would give. */
export function readWithWarnings(
  text: string,
  options: ReadOptions,
): { value: Value; warnings: Diagnostic[] } {
  const findings = new Map<string, RuleFinding>()
  const watchers = MISREAD_RULES.flatMap(
    ({ code, watch }) =>
      watch?.(text, (finding) => {
        if (!findings.has(code)) {
          findings.set(code, { code, severity: 'warning', ...finding })
        }
      }) ?? [],
  )
  const value = readToon(text, { ...options, listener: listenerFor(text, watchers) })
  endWatching(watchers)
  return { value, warnings: firstWarnings(diagnosticsOf(text, [...findings.values()])) }
}

/** The first warning of each kind, so that a column of `True` cannot hide another misreading. */
export function firstWarnings(diagnostics: Diagnostic[]): Diagnostic[] {
  const firsts = new Map<string, Diagnostic>()
  for (const diagnostic of diagnostics) {
    const { code, severity } = diagnostic
    if (severity === 'warning' && code !== trailingSpace.code && !firsts.has(code)) {
      firsts.set(code, diagnostic)
    }
  }
  // In a file of another format, everything else is a consequence.
  const format = firsts.get(otherFormat.code)
  return format ? [format] : [...firsts.values()].slice(0, MAX_FIRST_WARNINGS)
}
