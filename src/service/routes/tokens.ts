import { z } from 'zod'
import { withoutBom } from '../../engine/core/text'
import { tokenizerOptions } from '../../engine/pipeline/options'
import { countTokens } from '../../engine/tokens/count'
import { chooseTokenizer, describeTokenizer } from '../../engine/tokens/tokenizer'
import { readBody } from '../../http/body'
import { operation } from '../request/operation'
import { dataBody, jsonAnswer } from './content'

export const tokens = operation(
  {
    id: 'countTokens',
    method: 'post',
    path: '/v1/tokens',
    tag: 'Convert',
    summary: 'Count the tokens of the body as it is',
    access: 'convert',
    query: tokenizerOptions,
    body: dataBody('Any text.'),
    responses: {
      200: jsonAnswer(
        'The count.',
        z.object({ tokens: z.int(), tokenizer: z.string(), bytes: z.int() }),
      ),
    },
  },
  async (c, options) => {
    const tokenizer = chooseTokenizer(options)
    const { text, byteLength } = await readBody(c.req.raw)
    const count = countTokens(withoutBom(text), tokenizer.name)
    return c.json({ tokens: count, tokenizer: describeTokenizer(tokenizer), bytes: byteLength })
  },
)
