import { isSameValue } from '../core/value'
import { readJson } from '../formats/json'
import type { Span } from '../toon/fault'
import { JsonBytes, type Splice } from './json-bytes'
import { callOf, textsOf } from './provider'
import { rewriteResults } from './rewrite'
import type { ShrinkSettings } from './settings'
import type { ResultOutcome } from './shrink'
import type { ToolCall } from './tool-call'

export type McpRequest =
  { method: 'tools/list' } | { method: 'tools/call'; call: ToolCall } | { method: 'other' }

/** By the JSON of each request's id. A response carries only that id, not the tool's name. */
export type McpRequests = Map<string, McpRequest>

export interface McpSettings extends ShrinkSettings {
  /** `drop` removes output schemas, and structured content that only repeats a result's text. */
  structured: 'keep' | 'drop'
}

export interface RewrittenMessage {
  /** Undefined if nothing in the message changes. */
  text: string | undefined
  outcomes: ResultOutcome[]
  /** The ids of the requests that it answers. */
  answered: string[]
}

/** The requests in a client's message. One that cannot be walked as JSON has none. */
export function requestsIn(clientMessage: Uint8Array): McpRequests {
  const json = new JsonBytes(clientMessage)
  const requests: McpRequests = new Map()
  try {
    for (const message of messagesIn(json)) {
      const { id, method, params } = json.members(message, 'id', 'method', 'params')
      if (id && method) {
        requests.set(idOf(json, id), requestOf(json, json.name(method), params))
      }
    }
  } catch {
    return new Map()
  }
  return requests
}

function requestOf(json: JsonBytes, method: string | undefined, params?: Span): McpRequest {
  if (method !== 'tools/call') {
    return { method: method === 'tools/list' ? method : 'other' }
  }
  const { name, arguments: input } = json.members(params, 'name', 'arguments')
  const call = callOf(json, { name, input })
  // Parsed now, so that the request's bytes are not held while the tool works.
  const parsed = call.input()
  return { method, call: { ...call, input: () => parsed } }
}

/**
 * Shrinks the tool results in a server's message, where it answers one of `requests`.
 * Undefined if the message cannot be walked as JSON in UTF-8; it should then go on as it is.
 */
export function rewriteMcpMessage(
  serverMessage: Uint8Array,
  requests: McpRequests,
  settings: McpSettings,
): RewrittenMessage | undefined {
  const json = new JsonBytes(serverMessage)
  try {
    const responses = [...responsesIn(json, requests)]
    const changes = responses.map((response) => rewriteResponse(json, response, settings))
    const splices = changes.flatMap((change) => change.splices)
    return {
      text: splices.length > 0 ? decode(json.spliced(splices)) : undefined,
      outcomes: changes.flatMap(({ outcomes }) => outcomes),
      answered: responses.map(({ id }) => id),
    }
  } catch {
    return undefined
  }
}

function rewriteResponse(
  json: JsonBytes,
  response: ToolResponse,
  settings: McpSettings,
): { splices: Splice[]; outcomes: ResultOutcome[] } {
  const { request, result } = response
  const removals = settings.structured === 'drop' ? structuredRemovals(json, response) : []
  if (request.method !== 'tools/call') {
    return { splices: removals, outcomes: [] }
  }
  const isError = json.isTrue(result.isError)
  const results = Array.from(textsOf(json, result.content), (span) => ({
    span,
    call: request.call,
    isError,
  }))
  const { splices, outcomes } = rewriteResults(json, results, settings)
  const keepsStructured = json.isObject(result.structuredContent) && removals.length === 0
  return {
    splices: [...splices, ...removals],
    outcomes: keepsStructured ? outcomes.map(withoutSaving) : outcomes,
  }
}

/**
 * Several clients show the model only the structured content, so a smaller text may save nothing.
 */
function withoutSaving(outcome: ResultOutcome): ResultOutcome {
  return { ...outcome, baseline: outcome.after, reason: outcome.reason ?? 'structured-content' }
}

interface ToolResponse {
  id: string
  request: McpRequest
  /** The members of the response's `result`. */
  result: ReturnType<typeof resultMembers>
}

function* responsesIn(json: JsonBytes, requests: McpRequests): Generator<ToolResponse> {
  for (const message of messagesIn(json)) {
    const members = json.members(message, 'id', 'method', 'result')
    // The server's own requests have ids too, which may equal the client's.
    if (!members.id || members.method) {
      continue
    }
    const id = idOf(json, members.id)
    const request = requests.get(id)
    if (request) {
      yield { id, request, result: resultMembers(json, members.result) }
    }
  }
}

function resultMembers(json: JsonBytes, result: Span | undefined) {
  return json.members(result, 'tools', 'content', 'structuredContent', 'isError')
}

function structuredRemovals(json: JsonBytes, { request, result }: ToolResponse): Splice[] {
  if (request.method === 'tools/list') {
    // A client refuses a result without structured content if its tool has an output schema.
    const schemas = [...json.items(result.tools)].flatMap(
      (tool) => json.member(tool, 'outputSchema') ?? [],
    )
    return schemas.map((schema) => json.removal(schema))
  }
  const { content, structuredContent } = result
  if (!structuredContent || request.method !== 'tools/call') {
    return []
  }
  const texts = [...textsOf(json, content)]
  const isRepeat = texts.some((text) => repeatsText(json, structuredContent, text))
  return isRepeat ? [json.removal(structuredContent)] : []
}

/** Structured content must be an object, so servers wrap an array or a string as `{result: …}`. */
function repeatsText(json: JsonBytes, structuredContent: Span, textSpan: Span): boolean {
  try {
    const structured = readJson(json.source(structuredContent))
    const text = json.text(textSpan)
    if (isSameValue(structured, { result: text })) {
      return true
    }
    const value = readJson(text)
    return isSameValue(structured, value) || isSameValue(structured, { result: value })
  } catch {
    return false
  }
}

/** The protocol's revision of March 2025 allowed batches. */
function messagesIn(json: JsonBytes): Iterable<Span> {
  return json.isArray(json.root) ? json.items(json.root) : [json.root]
}

/** One spelling for each id, since a server may escape a string in another way than its client. */
function idOf(json: JsonBytes, id: Span): string {
  return JSON.stringify(JSON.parse(json.source(id)))
}

function decode(pieces: Uint8Array[]): string {
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: false }).decode(Buffer.concat(pieces))
}
