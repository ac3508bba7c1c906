import type { Span } from '../../toon/fault'
import type { JsonBytes } from '../json-bytes'
import { MODEL_TURN, type Provider, resultsOf, type Step, ToolCalls, textsOf } from '../provider'

const ANTHROPIC_PATHS = /\/messages(\/count_tokens|\/batches)?\/?$/
const VERTEX_PATHS = /(:|%3A)(rawPredict|streamRawPredict)$/
const BEDROCK_PATHS = /\/invoke(-with-response-stream)?$/

export const anthropic: Provider = {
  paths: new RegExp(
    [ANTHROPIC_PATHS, VERTEX_PATHS, BEDROCK_PATHS].map(({ source }) => source).join('|'),
    'i',
  ),
  *results(json) {
    const { messages, requests } = json.members(json.root, 'messages', 'requests')
    yield* resultsOf(stepsIn(json, messages))
    // A batch holds many conversations.
    for (const request of json.items(requests)) {
      yield* resultsOf(stepsIn(json, json.member(json.member(request, 'params'), 'messages')))
    }
  },
}

function* stepsIn(json: JsonBytes, messages: Span | undefined): Generator<Step> {
  const calls = new ToolCalls(json)
  for (const message of json.items(messages)) {
    const { role, content } = json.members(message, 'role', 'content')
    if (json.name(role) === 'assistant') {
      yield MODEL_TURN
    }
    for (const block of json.items(content)) {
      const type = json.name(json.member(block, 'type'))
      if (type === 'tool_use') {
        const { id, ...call } = json.members(block, 'id', 'name', 'input', 'caller')
        calls.add(id, call)
      }
      if (type !== 'tool_result') {
        continue
      }
      const result = json.members(block, 'tool_use_id', 'content', 'is_error', 'status')
      const isError = json.isTrue(result.is_error) || json.name(result.status) === 'failed'
      for (const span of textsOf(json, result.content)) {
        yield { span, call: calls.answeredBy(result.tool_use_id), isError }
      }
    }
  }
}
