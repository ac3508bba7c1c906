import type { z } from 'zod'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { checkOptions } from '../pipeline/options'

export function readQuery<Schema extends z.ZodObject>(
  schema: Schema,
  pairs: Iterable<[string, string]>,
): z.output<Schema> {
  const given = new Map<string, unknown>()
  for (const [name, value] of pairs) {
    if (given.has(name) && given.get(name) !== value) {
      throw new Problem('invalid-option', `The option ${quoted(name)} is given twice.`, { hint: 'Give it once.' })
    }
    given.set(name, value)
  }
  return checkOptions(schema, Object.fromEntries(given))
}
