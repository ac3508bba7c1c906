import { z } from 'zod'
import { compare } from '../../engine/compare/compare'
import { MAX_COMPARE_BYTES } from '../../engine/core/limits'
import { Problem } from '../../engine/core/problem'
import { writeJson } from '../../engine/formats/json'
import {
  inputOptions,
  outputOptions,
  rowOptions,
  sliceOf,
  whole,
} from '../../engine/pipeline/options'
import { readSource } from '../../engine/pipeline/source'
import { applySlice } from '../../engine/slice/slice'
import { chooseTokenizer, describeTokenizer } from '../../engine/tokens/tokenizer'
import { readBody } from '../../http/body'
import { noticingStripped } from '../../http/lost-line-breaks'
import { operation } from '../request/operation'
import { dataBody, jsonAnswer } from './content'
import { reportOptions, respondReport } from './report'

const { delimiter, indent, formulas, tokenizer, model } = outputOptions

const comparison = z.object({
  cheapest: z.string().nullable(),
  tokenizer: z.string(),
  rows: z
    .object({ path: z.string(), total: z.int() })
    .nullable()
    .describe('The array that `rows_in_budget` counts.'),
  edit: z
    .object({ path: z.string(), to: z.unknown() })
    .nullable()
    .describe('The edit that `review_chars` measures.'),
  formats: z.array(
    z.object({
      format: z.string(),
      tokens: z.int().nullable().describe('Null if it cannot hold the value.'),
      ratio: z.number().nullable().describe("Its tokens over TOON's."),
      rows_in_budget: z.int().nullable(),
      review_chars: z
        .int()
        .nullable()
        .describe('Characters in the lines that the edit removes and adds.'),
      note: z.string().nullable().describe('Why it cannot hold the value, or what it loses.'),
    }),
  ),
})

export const compareFormats = operation(
  {
    id: 'compare',
    method: 'post',
    path: '/v1/compare',
    tag: 'Convert',
    summary: 'Compare the data in every format',
    access: 'convert',
    query: {
      ...inputOptions,
      ...rowOptions,
      max_tokens: whole('Count how many rows of each format fit in this.', 1),
      edit: z
        .string()
        .optional()
        .describe('The path of the value to edit. Default: one in the middle row.'),
      to: z.string().optional().describe('Its new value.'),
      ...{ delimiter, indent, formulas, tokenizer, model },
      ...reportOptions,
    },
    body: dataBody('Data in any format, of at most 512 KiB.'),
    responses: { 200: jsonAnswer('The comparison.', comparison) },
  },
  async (c, options) => {
    const slice = sliceOf(options)
    const body = await readBody(c.req.raw, MAX_COMPARE_BYTES)
    const source = noticingStripped(body, () =>
      readSource(body.text, options.from ?? body.label, options),
    )
    const { value } = applySlice(source.value, slice)
    // A small table or YAML file can stand for far more data, which would then be written a dozen times over.
    if (writeJson(value).length > 8 * MAX_COMPARE_BYTES) {
      throw new Problem(
        'too-large',
        'Written out, the data is larger than the 4 MiB that can be compared.',
      )
    }
    const report = {
      tokenizer: describeTokenizer(chooseTokenizer(options)),
      ...compare(value, options),
    }
    return respondReport(c, report, options, { 'X-Source-Format': source.format }, source.notes)
  },
)
