import type { Span } from '../../toon/fault'
import type { JsonBytes, Member } from '../json-bytes'
import {
  callOf,
  MODEL_TURN,
  type Provider,
  resultsOf,
  type Step,
  type ToolResult,
} from '../provider'

const EMPTY_OBJECT = /^\{\s*\}$/

/** The calls that still wait for a response. Gemini pairs them by id, or else by name and order. */
type PendingCalls = { id: string | undefined; name: string | undefined; args: Span | undefined }[]

export const gemini: Provider = {
  paths: /(:|%3A)((stream|batch)?GenerateContent|countTokens)$/i,
  *results(json) {
    const root = json.members(json.root, 'contents', 'generateContentRequest', 'batch')
    // A request to count tokens may hold a whole request to generate content.
    yield* resultsIn(json, root.contents ?? json.member(root.generateContentRequest, 'contents'))
    const batch = json.members(root.batch, 'inputConfig', 'input_config')
    const inlined = json.member(batch.inputConfig ?? batch.input_config, 'requests')
    for (const item of json.items(json.member(inlined, 'requests'))) {
      yield* resultsIn(json, json.member(json.member(item, 'request'), 'contents'))
    }
  },
}

function resultsIn(json: JsonBytes, contents: Span | undefined): ToolResult[] {
  return resultsOf(stepsIn(json, contents))
}

function* stepsIn(json: JsonBytes, contents: Span | undefined): Generator<Step> {
  let pending: PendingCalls = []
  for (const content of json.items(contents)) {
    const calls: PendingCalls = []
    const { role, parts } = json.members(content, 'role', 'parts')
    if (json.name(role) === 'model') {
      yield MODEL_TURN
    }
    for (const part of json.items(parts)) {
      const { functionCall, function_call, functionResponse, function_response } = json.members(
        part,
        'functionCall',
        'function_call',
        'functionResponse',
        'function_response',
      )
      const call = json.members(functionCall ?? function_call, 'id', 'name', 'args')
      if (call.name) {
        calls.push({ id: json.name(call.id), name: json.name(call.name), args: call.args })
      }
      const result = resultIn(json, functionResponse ?? function_response, pending)
      if (result) {
        yield result
      }
    }
    if (calls.length > 0) {
      pending = calls
    }
  }
}

function takeArguments(
  pending: PendingCalls,
  id: string | undefined,
  name: string | undefined,
): Span | undefined {
  const byId = id === undefined ? -1 : pending.findIndex((call) => call.id === id)
  const index = byId >= 0 ? byId : pending.findIndex((call) => call.name === name)
  return index < 0 ? undefined : pending.splice(index, 1)[0]?.args
}

function resultIn(
  json: JsonBytes,
  functionResponse: Span | undefined,
  pending: PendingCalls,
): ToolResult | undefined {
  if (!functionResponse) {
    return undefined
  }
  const { id, name, response, parts } = json.members(
    functionResponse,
    'id',
    'name',
    'response',
    'parts',
  )
  const call = callOf(json, { name, input: takeArguments(pending, json.name(id), json.name(name)) })
  // A response with media parts refers to them by `$ref`, which must stay JSON.
  if (!response || !json.isObject(response) || parts) {
    return undefined
  }
  const { error, output, result } = json.members(response, 'error', 'output', 'result')
  const isError = error !== undefined && json.source(error) !== 'null'
  // The SDKs put a tool's return value under one of these two keys.
  const returned = output ?? result
  if (returned && isOnlyMember(json, returned, response)) {
    return { span: returned, call, isError }
  }
  return { span: response, call, isError, needsWrapper: true }
}

function isOnlyMember(json: JsonBytes, member: Member, object: Span): boolean {
  const before = json.source({ start: object.start, end: member.keyStart })
  const after = json.source({ start: member.end, end: object.end })
  return EMPTY_OBJECT.test(before + after)
}
