import type { JsonBytes } from '../json-bytes'
import { Calls, type Provider, type ToolResult, textsOf } from '../provider'

export const openai: Provider = {
  paths: /\/(chat\/completions|responses(\/input_tokens|\/compact)?)\/?$/,
  *results(json) {
    yield* chatResults(json)
    yield* responsesResults(json)
  },
}

export function* chatResults(json: JsonBytes): Generator<ToolResult> {
  const calls = new Calls(json)
  for (const message of json.items(json.members(json.root, 'messages').messages)) {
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
      calls.note(id, json.members(called ?? custom, 'name').name)
    }
    if (json.name(role) !== 'tool') {
      continue
    }
    for (const span of textsOf(json, content)) {
      yield { span, tool: calls.nameOf(tool_call_id, name), isError: false }
    }
  }
}

function* responsesResults(json: JsonBytes): Generator<ToolResult> {
  const calls = new Calls(json)
  for (const item of json.items(json.members(json.root, 'input').input)) {
    const { type, call_id, name, output } = json.members(item, 'type', 'call_id', 'name', 'output')
    const kind = json.name(type)
    if (kind === 'function_call' || kind === 'custom_tool_call') {
      calls.note(call_id, name)
    }
    if (kind !== 'function_call_output' && kind !== 'custom_tool_call_output') {
      continue
    }
    for (const span of textsOf(json, output, 'input_text')) {
      yield { span, tool: calls.nameOf(call_id, name), isError: false }
    }
  }
}
