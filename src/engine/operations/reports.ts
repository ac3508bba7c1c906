// The library's declarations include this module, so it must not reach zod.

import type { Diagnostic } from '../lint/diagnostic'

/** A document's faults, as every host reports them in JSON. */
export interface ValidationReport {
  valid: boolean
  errors: number
  warnings: number
  /** Errors and warnings, listed or not. */
  total: number
  diagnostics: Diagnostic[]
}

/** The repaired text, what was fixed, and the faults that are left. */
export interface RepairReport extends ValidationReport {
  text: string
  diff: string
  fixes: Diagnostic[]
  fixes_total: number
  /** Hashes of the ordered keys and values. */
  values: { before: string; after: string }
}
