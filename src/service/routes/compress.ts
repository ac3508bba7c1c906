import { z } from 'zod'
import { MAX_LLM_REQUEST_BYTES } from '../../engine/core/limits'
import { chooseTokenizer } from '../../engine/tokens/tokenizer'
import { compressMessages } from '../../engine/tool-results/compress-messages'
import { readBytes } from '../../http/body'
import { savingsHeaders } from '../../http/savings'
import { streamOf } from '../../http/stream'
import { route } from '../request/route'
import { jsonAnswer, jsonBody } from './content'

const messages = z
  .array(z.looseObject({ role: z.string() }))
  .describe("In OpenAI's chat format or Anthropic's.")

export const compressRoute = route(
  {
    id: 'compress',
    method: 'post',
    path: '/v1/compress',
    tag: 'Convert',
    summary: 'Shrink the tool results in a list of messages',
    description: 'For gateways that call a compressor. Unknown keys are ignored.',
    access: 'convert',
    query: {},
    body: jsonBody(z.looseObject({ messages, model: z.string().optional() })),
    responses: {
      200: jsonAnswer(
        'The same messages. The counts cover all their text; the ratio is after over before.',
        z.object({
          messages,
          tokens_before: z.int(),
          tokens_after: z.int(),
          tokens_saved: z.int(),
          compression_ratio: z.number(),
          transforms_applied: z.array(z.string()),
        }),
      ),
    },
  },
  async (c) => {
    const body = await readBytes(c.req.raw, MAX_LLM_REQUEST_BYTES)
    const { pieces, model, tokens, baseline } = compressMessages(body)
    const tokenizer = chooseTokenizer({ tokenizer: 'o200k_base', model })
    return c.body(streamOf(pieces), 200, {
      'Content-Type': 'application/json',
      ...savingsHeaders({ tokens, baseline, tokenizer }),
    })
  },
)
