import { z } from 'zod'
import { MAX_BODY_BYTES, MAX_LLM_REQUEST_BYTES } from '../../engine/core/limits'
import { Problem } from '../../engine/core/problem'
import { withoutBom } from '../../engine/core/text'
import { decodeText } from '../../engine/formats/encoding'
import { readJson } from '../../engine/formats/json'
import { countTokens } from '../../engine/tokens/count'
import { chooseTokenizer } from '../../engine/tokens/tokenizer'
import { JsonBytes } from '../../engine/tool-results/json-bytes'
import { textsOf } from '../../engine/tool-results/provider'
import { anthropic } from '../../engine/tool-results/providers/anthropic'
import { chatResults } from '../../engine/tool-results/providers/openai'
import { rewriteResults } from '../../engine/tool-results/rewrite'
import { readBytes } from '../../http/body'
import { savingsHeaders } from '../../http/savings'
import { streamOf } from '../../http/stream'
import { operation } from '../request/operation'
import { jsonAnswer, jsonBody } from './content'

const messages = z
  .array(z.looseObject({ role: z.string() }))
  .describe("In OpenAI's chat format or Anthropic's.")

export const compress = operation(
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
    const json = new JsonBytes(await readBytes(c.req.raw, MAX_LLM_REQUEST_BYTES))
    // The walk checks little. Any body of ordinary size is checked whole, so that broken JSON is not sent back as good.
    if (json.bytes.length <= MAX_BODY_BYTES) {
      readJson(withoutBom(decodeText(json.bytes)))
    }
    try {
      const { messages: list, model } = json.members(json.root, 'messages', 'model')
      if (!list || !json.isArray(list)) {
        throw new Problem(
          'invalid-option',
          'The body must be a JSON object with an array "messages".',
        )
      }
      const { splices, forms, before, baseline, after } = rewriteResults(
        json,
        [...chatResults(json), ...anthropic.results(json)],
        { rules: [], hint: false },
      )
      const others = tokensBesideResults(json)
      const report = JSON.stringify({
        tokens_before: before + others,
        tokens_after: after + others,
        tokens_saved: before - after,
        compression_ratio: before + others === 0 ? 1 : (after + others) / (before + others),
        transforms_applied: [...forms].sort(),
      })
      const around = [
        { start: 0, end: list.start, bytes: Buffer.from('{"messages":') },
        { start: list.end, end: json.bytes.length, bytes: Buffer.from(`,${report.slice(1)}`) },
      ]
      const tokenizer = chooseTokenizer({ tokenizer: 'o200k_base', model: json.name(model) })
      return c.body(streamOf(json.spliced([...around, ...splices])), 200, {
        'Content-Type': 'application/json',
        ...savingsHeaders({ tokens: after, baseline, tokenizer }),
      })
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof TypeError) {
        throw new Problem('invalid-json', 'The body is not valid JSON in UTF-8.', {
          hint: 'Send {"messages": […]}.',
        })
      }
      throw error
    }
  },
)

/** A ratio over the tool results alone would overstate what the whole prompt saves. */
function tokensBesideResults(json: JsonBytes): number {
  let tokens = 0
  for (const message of json.items(json.members(json.root, 'messages').messages)) {
    const { role, content, tool_calls } = json.members(message, 'role', 'content', 'tool_calls')
    const calls = [...json.items(tool_calls)].flatMap(
      (call) => json.members(json.members(call, 'function').function, 'arguments').arguments ?? [],
    )
    for (const block of json.items(content)) {
      calls.push(...Object.values(json.members(block, 'input', 'thinking')))
    }
    for (const span of json.name(role) === 'tool' ? [] : [...textsOf(json, content), ...calls]) {
      if (span.end - span.start > MAX_BODY_BYTES) {
        continue
      }
      tokens += countTokens(json.isString(span) ? JSON.parse(json.source(span)) : json.source(span))
    }
  }
  return tokens
}
