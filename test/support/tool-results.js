import { z } from 'zod'
import { rewriteLlmRequest } from '../../src/engine/tool-results/llm-request'
import { openai } from '../../src/engine/tool-results/providers/openai'
import { shrinkSettings } from '../../src/engine/tool-results/settings'

/** An assistant's call and the tool's answer, in OpenAI's chat format. */
export const chatTurn = (name, content, input = {}, id = 'a') => [
  {
    role: 'assistant',
    tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  },
  { role: 'tool', tool_call_id: id, content },
]

/** Rewrites a request, and gives it parsed, with what became of each result. */
export function rewrite(request, settings = {}, provider = openai) {
  const body = Buffer.from(JSON.stringify(request))
  const checked = z.object(shrinkSettings).parse(settings)
  const { pieces, ...rest } = rewriteLlmRequest(body, provider, checked)
  return { sent: JSON.parse(Buffer.concat(pieces)), ...rest }
}

/** One result's text as the model gets it, with its outcome. */
export function resultOf(name, content, { input, ...settings } = {}) {
  const { sent, outcomes } = rewrite({ messages: chatTurn(name, content, input) }, settings)
  return { text: sent.messages[1].content, ...outcomes[0] }
}
