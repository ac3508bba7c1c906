import type { Span } from '../../toon/fault'
import type { JsonBytes } from '../json-bytes'
import {
  MODEL_TURN,
  type Provider,
  resultsOf,
  type Step,
  ToolCalls,
  type ToolResult,
  textsOf,
} from '../provider'

export const openai: Provider = {
  paths: /\/(chat\/completions|responses(\/input_tokens|\/compact)?)\/?$/,
  *results(json) {
    yield* chatResults(json)
    yield* resultsOf(responsesSteps(json))
  },
}

/** The results in a request to the Chat Completions API. */
export function chatResults(json: JsonBytes): ToolResult[] {
  return resultsOf(chatSteps(json))
}

function* chatSteps(json: JsonBytes): Generator<Step> {
  const calls = new ToolCalls(json)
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
      const parts = json.members(called ?? custom, 'name', 'arguments', 'input')
      calls.add(id, { name: parts.name, input: parts.arguments ?? parts.input })
    }
    if (json.name(role) === 'assistant') {
      yield MODEL_TURN
    }
    if (json.name(role) !== 'tool') {
      continue
    }
    for (const span of textsOf(json, content)) {
      yield { span, call: calls.answeredBy(tool_call_id, { name }), isError: false }
    }
  }
}

/** The results in a request to the Responses API. */
function* responsesSteps(json: JsonBytes): Generator<Step> {
  const { input, tools } = json.members(json.root, 'input', 'tools')
  const typedTools = new Set(input && toolsWithOutputSchema(json, tools))
  const calls = new ToolCalls(json)
  for (const item of json.items(input)) {
    const parts = json.members(
      item,
      'type',
      'role',
      'call_id',
      'name',
      'arguments',
      'input',
      'caller',
      'output',
      'tools',
    )
    // Tools can also be defined in mid-conversation, as by `tool_search_output`.
    for (const name of toolsWithOutputSchema(json, parts.tools)) {
      typedTools.add(name)
    }
    const type = json.name(parts.type)
    if (type?.endsWith('_call') || type === 'reasoning' || json.name(parts.role) === 'assistant') {
      yield MODEL_TURN
    }
    if (type === 'function_call' || type === 'custom_tool_call') {
      calls.add(parts.call_id, { ...parts, input: parts.arguments ?? parts.input })
    }
    if (type !== 'function_call_output' && type !== 'custom_tool_call_output') {
      continue
    }
    const call = calls.answeredBy(parts.call_id, parts)
    // A result with no name may be that of any tool in the request.
    call.isForProgram ||= call.name ? typedTools.has(call.name) : typedTools.size > 0
    for (const span of textsOf(json, parts.output, 'input_text')) {
      yield { span, call, isError: false }
    }
  }
}

/** The tools whose output must be JSON of a stated shape, at the top or in a namespace. */
function* toolsWithOutputSchema(json: JsonBytes, tools: Span | undefined): Generator<string> {
  for (const tool of json.items(tools)) {
    for (const definition of [tool, ...json.items(json.member(tool, 'tools'))]) {
      const { name, output_schema } = json.members(definition, 'name', 'output_schema')
      if (json.isObject(output_schema)) {
        yield json.name(name) ?? ''
      }
    }
  }
}
