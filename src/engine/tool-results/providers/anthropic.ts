import type { Span } from '../../toon/fault'
import type { JsonBytes } from '../json-bytes'
import { type Provider, ToolCalls, type ToolResult, textsOf } from '../provider'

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
    yield* resultsIn(json, messages)
    // A batch holds many conversations.
    for (const request of json.items(requests)) {
      yield* resultsIn(json, json.member(json.member(request, 'params'), 'messages'))
    }
  },
}

function* resultsIn(json: JsonBytes, messages: Span | undefined): Generator<ToolResult> {
  const calls = new ToolCalls(json)
  for (const message of json.items(messages)) {
    for (const block of json.items(json.member(message, 'content'))) {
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
