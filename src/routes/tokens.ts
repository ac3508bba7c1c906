import { z } from 'zod'
import { withoutBom } from '../core/text'
import { readBody } from '../http/body'
import { operation } from '../http/operation'
import { tokenizerOptions } from '../pipeline/options'
import { countTokens } from '../tokens/count'
import { chooseTokenizer, describeTokenizer } from '../tokens/tokenizer'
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
    responses: { 200: jsonAnswer('The count.', z.object({ tokens: z.int(), tokenizer: z.string(), bytes: z.int() })) },
  },
  async (c, options) => {
    const tokenizer = chooseTokenizer(options)
    const { text, byteLength } = await readBody(c.req.raw)
    const count = countTokens(withoutBom(text), tokenizer.name)
    return c.json({ tokens: count, tokenizer: describeTokenizer(tokenizer), bytes: byteLength })
  },
)
