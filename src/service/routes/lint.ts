import { z } from 'zod'
import { Problem } from '../../engine/core/problem'
import { diffOfEdits } from '../../engine/lint/edit-diff'
import { type Lint, lint } from '../../engine/lint/lint'
import { invalidToon } from '../../engine/lint/refusal'
import { repair } from '../../engine/lint/repair'
import { printable, reportText } from '../../engine/lint/report-text'
import { choice, repairOptions } from '../../engine/pipeline/options'
import { readBody } from '../../http/body'
import { noticingStripped } from '../../http/lost-line-breaks'
import { namesToon, negotiate, prefersText } from '../../http/negotiation'
import type { AppContext } from '../request/context'
import { operation } from '../request/operation'
import { dataBody, diagnostics, jsonAnswer, text } from './content'

const name = z.string().max(500).optional().describe('The file name to show.')
const DEFAULT_NAME = 'input.toon'

const report = z.object({
  valid: z.boolean(),
  errors: z.int(),
  warnings: z.int(),
  total: z.int().describe('Errors and warnings, listed or not.'),
  diagnostics,
})

const mended = report.extend({
  text: z.string(),
  diff: z.string(),
  fixes: diagnostics,
  fixes_total: z.int(),
  values: z
    .object({ before: z.string(), after: z.string() })
    .describe('Hashes of the ordered keys and values.'),
})

export const validate = operation(
  {
    id: 'validate',
    method: 'post',
    path: '/v1/validate',
    tag: 'Validate',
    summary: 'Find every fault in a TOON document',
    access: 'convert',
    query: {
      name,
      warnings: choice('`error` makes a warning a 422 too.', ['warn', 'error']),
      from: choice('Only TOON is read.', ['toon']),
    },
    body: dataBody('TOON.', ['toon']),
    responses: {
      200: jsonAnswer('It is valid.', report, { 'text/plain': text }),
      422: jsonAnswer('It is not.', report, { 'text/plain': text }),
    },
  },
  async (c, options) => {
    const source = await readDocument(c, options.from)
    const result = lint(source)
    const status =
      result.valid && !(options.warnings === 'error' && result.warnings > 0) ? 200 : 422
    c.header('Vary', 'Accept')
    if (prefersText(c.req.header('accept'))) {
      return c.text(reportText(source, result, options.name ?? DEFAULT_NAME), status)
    }
    return c.json(reportOf(result), status)
  },
)

export const repairDocument = operation(
  {
    id: 'repair',
    method: 'post',
    path: '/v1/repair',
    tag: 'Validate',
    summary: 'Mend a TOON document with the fewest edits',
    access: 'convert',
    query: {
      level: choice(
        '`safe` (default) changes no value; `assumed` also makes fixes that state an assumption.',
        ['safe', 'assumed'],
      ),
      recount: repairOptions.recount,
      name,
      from: choice('Only TOON is read.', ['toon']),
      format: choice('`toon` answers with the repaired text alone.', ['json', 'toon']),
    },
    body: dataBody('TOON.', ['toon']),
    responses: {
      200: jsonAnswer('The result is valid.', mended, {
        'application/toon': text,
        'text/toon': text,
      }),
      422: jsonAnswer('Faults are left.', mended),
    },
  },
  async (c, options) => {
    const source = await readDocument(c, options.from)
    const { text: repaired, edits, fixes, fixCount, values, result } = repair(source, options)
    const accept = c.req.header('accept')
    const offer =
      options.format || namesToon(accept)
        ? negotiate(accept, options.format, 'json')[0]?.[0]
        : undefined
    c.header('Vary', 'Accept')
    if (offer?.format === 'toon') {
      // Whoever asks for bare text will write it over the file, so it must be valid or not come at all.
      if (!result.valid) {
        throw invalidToon('invalid-document', result, true)
      }
      return c.body(repaired, 200, { 'Content-Type': `${offer.mediaType}; charset=utf-8` })
    }
    const diff = diffOfEdits(source, edits, printable(options.name ?? DEFAULT_NAME))
    return c.json(
      { ...reportOf(result), text: repaired, diff, fixes, fixes_total: fixCount, values },
      result.valid ? 200 : 422,
    )
  },
)

async function readDocument(c: AppContext, from: 'toon' | undefined): Promise<string> {
  const body = await readBody(c.req.raw)
  const { text: source, label } = body
  // A failed download or a wrong path would otherwise pass a check in CI.
  if (source === '' && (from ?? label) !== 'toon') {
    throw new Problem('empty-body', 'The body is empty.', {
      hint: 'Send the TOON as the body. To accept an empty document, add from=toon.',
    })
  }
  return noticingStripped(body, () => source)
}

function reportOf({ valid, errors, warnings, diagnostics: listed }: Lint): z.output<typeof report> {
  return { valid, errors, warnings, total: errors + warnings, diagnostics: listed }
}
