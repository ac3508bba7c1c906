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
export function rewrite(request, settings = {}, provider = openai, target = undefined) {
  const body = Buffer.from(JSON.stringify(request))
  const checked = z.object(shrinkSettings).parse(settings)
  const { pieces, ...rest } = rewriteLlmRequest(body, provider, checked, target)
  return { sent: JSON.parse(Buffer.concat(pieces)), ...rest }
}

/** A stash in which all but these handles can be stored. */
export const stashTarget = (failed = [], owner = 'owner') => ({ owner, failed: new Set(failed) })

/** One result's text as the model gets it, with its outcome and what would be stashed. */
export function resultOf(name, content, { input, target, ...settings } = {}) {
  const request = { messages: chatTurn(name, content, input) }
  const { sent, outcomes, stashes } = rewrite(request, settings, openai, target)
  return { text: sent.messages[1].content, ...outcomes[0], stashed: stashes[0] }
}
