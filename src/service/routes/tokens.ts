import * as z from 'zod'
import { tokenReport, tokenReportOptions } from '../../engine/operations/tokens'
import { charsetOptions } from '../../engine/pipeline/options'
import { readBody } from '../../http/body'
import { headerText } from '../../http/savings'
import { route } from '../request/route'
import { dataBody, jsonAnswer } from './content'

export const tokensRoute = route(
  {
    id: 'countTokens',
    method: 'post',
    path: '/v1/tokens',
    tag: 'Convert',
    summary: 'Count the tokens of the body as it is',
    access: 'convert',
    query: { ...tokenReportOptions, ...charsetOptions },
    body: dataBody('Any text.'),
    responses: {
      200: jsonAnswer(
        'The count.',
        z.object({ tokens: z.int(), tokenizer: z.string(), bytes: z.int() }),
      ),
    },
  },
  async (c, options) => {
    const body = await readBody(c.req.raw, options)
    if (body.notes) {
      c.header('X-Toon-Notes', headerText(body.notes.join('; ')))
    }
    return c.json({ ...tokenReport(body, options), bytes: body.byteLength })
  },
)
