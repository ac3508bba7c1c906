import type { JsonBytes } from '../json-bytes'
import { type Provider, ToolNames, type ToolResult, textsOf } from '../provider'

export const openai: Provider = {
  paths: /\/(chat\/completions|responses(\/input_tokens|\/compact)?)\/?$/,
  *results(json) {
    yield* chatResults(json)
    yield* responsesResults(json)
  },
}

/** The results in a request to the Chat Completions API. */
export function* chatResults(json: JsonBytes): Generator<ToolResult> {
  const toolNames = new ToolNames(json)
  for (const message of json.items(json.member(json.root, 'messages'))) {
    const { role, content, name, tool_calls, tool_call_id } = json.members(
      message,
      'role',
      'content',
      'name',
      'tool_calls',
      'tool_call_id',
    )
    for (const call of json.items(tool_calls)) {
      const { id, function: called, custom } = json.members(call, 'id', 'function', 'custom')
      toolNames.addCall(id, json.member(called ?? custom, 'name'))
    }
    if (json.name(role) !== 'tool') {
      continue
    }
    for (const span of textsOf(json, content)) {
      yield { span, tool: toolNames.nameOf(tool_call_id, name), isError: false }
    }
  }
}

/** The results in a request to the Responses API. */
function* responsesResults(json: JsonBytes): Generator<ToolResult> {
  const toolNames = new ToolNames(json)
  for (const item of json.items(json.member(json.root, 'input'))) {
    const { type, call_id, name, output } = json.members(item, 'type', 'call_id', 'name', 'output')
    const kind = json.name(type)
    if (kind === 'function_call' || kind === 'custom_tool_call') {
      toolNames.addCall(call_id, name)
    }
    if (kind !== 'function_call_output' && kind !== 'custom_tool_call_output') {
      continue
    }
    for (const span of textsOf(json, output, 'input_text')) {
      yield { span, tool: toolNames.nameOf(call_id, name), isError: false }
    }
  }
}
