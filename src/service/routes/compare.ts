import * as z from 'zod'
import { limits } from '../../engine/core/limits'
import { compareInput, compareOptions } from '../../engine/operations/compare'
import { charsetOptions, sliceOf } from '../../engine/pipeline/options'
import { readBody } from '../../http/body'
import { withLineBreakCheck } from '../../http/lost-line-breaks'
import { route } from '../request/route'
import { dataBody, jsonAnswer } from './content'
import { reportOptions, respondReport } from './report'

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

export const compareRoute = route(
  {
    id: 'compare',
    method: 'post',
    path: '/v1/compare',
    tag: 'Convert',
    summary: 'Compare the data in every format',
    access: 'convert',
    query: { ...compareOptions, ...charsetOptions, ...reportOptions },
    body: dataBody('Data in any format, of at most 512 KiB.'),
    responses: { 200: jsonAnswer('The comparison.', comparison) },
  },
  async (c, options) => {
    const slice = sliceOf(options)
    const body = await readBody(c.req.raw, options, limits.compareBytes)
    const { report, sourceFormat, notes } = withLineBreakCheck(body, () =>
      compareInput(body, options, slice),
    )
    return respondReport(c, report, options, { 'X-Source-Format': sourceFormat }, notes)
  },
)
