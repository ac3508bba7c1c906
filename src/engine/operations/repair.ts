import { diffOfEdits } from '../lint/edit-diff'
import { invalidToon } from '../lint/refusal'
import { repair } from '../lint/repair'
import { printable } from '../lint/report-text'
import { choice, type Options, repairOptions } from '../pipeline/options'
import { repairWithSchema } from './conform'
import type { Input } from './input'
import type { RepairReport } from './reports'
import { DEFAULT_FILE_NAME, documentText, validateOptions, validationReport } from './validate'

export const repairDocumentOptions = {
  level: choice(
    '`safe` (default) changes no value; `assumed` also makes fixes that state an assumption.',
    ['safe', 'assumed'],
  ),
  recount: repairOptions.recount,
  name: validateOptions.name,
  from: validateOptions.from,
}

/** A repair, to be taken in one of two forms. */
export interface RepairedDocument {
  report(): RepairReport
  /** The text alone. It will be written over the file, so this throws if any error is left. */
  validText(): string
}

/** Repairs a TOON document with the fewest edits. */
export function repairDocument(
  input: Input,
  options: Options<typeof repairDocumentOptions>,
): RepairedDocument {
  const original = documentText(input, options.from)
  const repaired = repair(original, options)
  const { text, edits, fixes, fixCount, values, result } = input.schema
    ? repairWithSchema(original, repaired, input.schema)
    : repaired
  return {
    report() {
      const diff = diffOfEdits(original, edits, printable(options.name ?? DEFAULT_FILE_NAME))
      return { ...validationReport(result), text, diff, fixes, fixes_total: fixCount, values }
    },
    validText() {
      if (!result.valid) {
        throw invalidToon('invalid-document', result, true)
      }
      return text
    },
  }
}
