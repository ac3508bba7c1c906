import * as z from 'zod'
import { choice } from '../../engine/pipeline/options'
import { compressMessages } from '../../engine/tool-results/compress-messages'
import type { RewrittenRequest } from '../../engine/tool-results/llm-request'
import { leavingAll } from '../../engine/tool-results/settings'
import { readLlmBody } from '../../http/body'
import { forbidsTransform } from '../../http/headers'
import { toolResultHeaders } from '../../http/savings'
import { streamOf } from '../../http/stream'
import type { AppContext } from '../request/context'
import { route } from '../request/route'
import { stashOf } from '../stash/bucket-stash'
import { rewriteAndStash } from '../stash/stash'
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
    query: {
      transform: choice('The version of the rewrite. Default that of COMPRESS, or 1.', ['1', '2']),
    },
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
  async (c, options) => {
    const compress = { ...c.var.settings.compress }
    if (options.transform) {
      compress.transform = options.transform === '1' ? 1 : 2
    }
    const body = await readLlmBody(c.req.raw)
    if (forbidsTransform(c.req.raw.headers)) {
      return respondCompressed(c, compressMessages(body, leavingAll(compress)), 'no-transform')
    }
    const stash = stashOf(c)
    const isShadow = compress.mode === 'shadow'
    const compressed = isShadow
      ? compressMessages(body, compress, { owner: stash.owner, failed: new Set() })
      : await rewriteAndStash(stash, (target) => compressMessages(body, compress, target))
    Object.assign(c.var.usage.facts, { mode: compress.mode, model: compressed.model ?? null })
    c.var.usage.addResults(compressed.outcomes)
    return isShadow
      ? respondCompressed(c, compressMessages(body, leavingAll(compress)), 'shadow')
      : respondCompressed(c, compressed)
  },
)

/** `unchangedBecause` stands in place of the results' own reasons. */
function respondCompressed(
  c: AppContext,
  { pieces, outcomes, model }: RewrittenRequest,
  unchangedBecause?: string,
): Response {
  return c.body(streamOf(pieces), 200, {
    'Content-Type': 'application/json',
    ...toolResultHeaders(outcomes, model),
    ...(unchangedBecause && { 'X-Toon-Skipped': unchangedBecause }),
  })
}
