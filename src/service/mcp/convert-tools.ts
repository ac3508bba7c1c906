import * as z from 'zod'
import { convertToCheapest } from '../../engine/operations/convert'
import * as validation from '../../engine/operations/validate'
import {
  flag,
  inputOptions,
  outputOptions,
  repairOptions,
  sliceOptions,
} from '../../engine/pipeline/options'
import { readSchema } from '../../engine/schema/schema'
import type { Schema } from '../../engine/schema/verdict'
import { tool, withRemarks } from './tool'

/** An argument that holds data. An object or array reaches the tool as its exact JSON text. */
export const payload = (description: string) =>
  z.union([z.string(), z.looseObject({}), z.array(z.unknown())]).describe(description)

/** The slice options and `format`, described with the defaults that tools have. */
export const shapingOptions = {
  ...sliceOptions,
  pack: sliceOptions.pack.describe(
    'Reversible reshaping that saves tokens. Default `tables`, or `off` once a format is named.',
  ),
  format: outputOptions.format.describe('Leave it out for whichever has the fewest tokens.'),
}

const schemaArgument = z
  .union([z.string(), z.looseObject({})])
  .optional()
  .describe('A JSON Schema that the data must fit.')

function schemaOf(argument: z.output<typeof schemaArgument>): Schema | undefined {
  return argument === undefined ? undefined : readSchema(String(argument))
}

export const convert = tool({
  name: 'convert',
  description:
    'Convert data between JSON, TOON, CSV, YAML and other formats, or cut it down to the part that you need. With no format, it answers in the form with the fewest tokens. For large data, ask with outline=true first, then choose with path, where and fields.',
  readOnly: true,
  input: {
    data: payload(
      'The data: text in any format, or a JSON object or array. YAML and TOML also need `from`.',
    ),
    ...inputOptions,
    ...repairOptions,
    schema: schemaArgument,
    unpack: flag('Restore data that has a `_packed` key first.'),
    ...shapingOptions,
    delimiter: outputOptions.delimiter,
    indent: outputOptions.indent,
    formulas: outputOptions.formulas,
    tokenizer: outputOptions.tokenizer,
    model: outputOptions.model,
  },
  run: ({ data, schema, ...options }) =>
    withRemarks(convertToCheapest({ text: String(data), schema: schemaOf(schema) }, options)),
})

export const validate = tool({
  name: 'validate',
  description:
    'Check TOON text. Lists every error and warning with its line, its cause and its fix. To get mended text, call convert with repair="safe" and format="toon".',
  readOnly: true,
  input: {
    text: z.string().describe('The whole TOON document.'),
    schema: schemaArgument,
    name: validation.validateOptions.name.describe('A file name to show.'),
  },
  run: ({ text, schema, name }) => [
    validation.validate({ text, label: 'toon', schema: schemaOf(schema) }, { name }).asText(),
  ],
})
