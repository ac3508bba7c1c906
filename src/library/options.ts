// The library's options: each a schema, and a type of the same name. The package's declarations for
// this module are written from the schemas by scripts/declarations.mjs, so they need no zod.

import * as z from 'zod'
import { decodeOptions, encodeOptions } from '../engine/operations/convert'
import { repairDocumentOptions } from '../engine/operations/repair'
import { validateOptions } from '../engine/operations/validate'
import { choice, viewOptions } from '../engine/pipeline/options'
import { shapingRule } from '../engine/pipeline/shaping-rule'

export const Options = z.object(viewOptions)
export type Options = z.output<typeof Options>

export const MiddlewareOptions = z.object({
  ...viewOptions,
  rules: z
    .array(shapingRule)
    .optional()
    .describe(
      'The first whose `match` (a path, with `*` as wildcard) fits has the answer transcoded, asked for or not.',
    ),
})
export type MiddlewareOptions = z.output<typeof MiddlewareOptions>

export const EncodeOptions = z
  .object({
    ...encodeOptions,
    from: encodeOptions.from.describe('Read the value, which must be a string, as this format.'),
  })
  .omit({ tokens: true })
export type EncodeOptions = z.output<typeof EncodeOptions>

export const DecodeOptions = z
  .object({
    ...decodeOptions,
    from: decodeOptions.from.describe('The format of the text. Default toon.'),
    inexact: choice(
      'What to do with a decimal that a number cannot hold: `refuse` it (default), keep it as `text`, or `round` it.',
      ['refuse', 'text', 'round'],
    ),
  })
  .omit({ format: true, delimiter: true, formulas: true, tokens: true })
export type DecodeOptions = z.output<typeof DecodeOptions>

// These two choose a route's status and head its text. The report is the same without them.
export const ValidateOptions = z.object(validateOptions).omit({ name: true, warnings: true })
export type ValidateOptions = z.output<typeof ValidateOptions>

export const RepairOptions = z.object(repairDocumentOptions)
export type RepairOptions = z.output<typeof RepairOptions>
