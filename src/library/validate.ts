import { repairDocument } from '../engine/operations/repair'
import type { RepairReport, ValidationReport } from '../engine/operations/reports'
import { validate as validateDocument } from '../engine/operations/validate'
import { checkOptions } from '../engine/pipeline/options'
import { RepairOptions, ValidateOptions } from './options'
import { schemaOf } from './schema'
import type { SchemaOptions } from './schema-options'
import { inProgramWords, textOf } from './wording'

/**
 * Finds every fault in a TOON document. Invalid text gives a report, and does not throw.
 *
 * @throws {Problem} For a mistaken option, and for empty text unless `from` is `'toon'`.
 * @example
 * const { valid, diagnostics } = validate('tags[3]: a,b')
 */
export function validate(
  text: string,
  options: ValidateOptions & SchemaOptions = {},
): ValidationReport {
  const { schema, ...given } = options
  return inProgramWords(() => {
    const input = { text: textOf(text), schema: schemaOf(schema) }
    return validateDocument(input, checkOptions(ValidateOptions, given)).report
  })
}

/**
 * Repairs a TOON document with the fewest edits. Check `valid` before you use `text`: a fault that
 * has no fix at this `level` stays in it, and is listed in `diagnostics`.
 *
 * @throws {Problem} For a mistaken option, and for empty text unless `from` is `'toon'`.
 * @example
 * const { valid, text, fixes } = repair(answer, { level: 'assumed' })
 */
export function repair(text: string, options: RepairOptions & SchemaOptions = {}): RepairReport {
  const { schema, ...given } = options
  return inProgramWords(() => {
    const input = { text: textOf(text), schema: schemaOf(schema) }
    return repairDocument(input, checkOptions(RepairOptions, given)).report()
  })
}
