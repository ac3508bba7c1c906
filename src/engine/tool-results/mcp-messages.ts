import { isSameValue } from '../core/value'
import { readJson } from '../formats/json'
import type { Span } from '../toon/fault'
import { JsonBytes, type Splice } from './json-bytes'
import { type ToolResult, textsOf } from './provider'
import { rewriteResults } from './rewrite'
import type { ShrinkSettings } from './shrink'

export type ToolRequest = { method: 'tools/list' } | { method: 'tools/call'; tool: string }

/** By the JSON of each request's id. A response carries only that id, not the tool's name. */
export type ToolRequests = Map<string, ToolRequest>

export interface McpSettings extends ShrinkSettings {
  /** `drop` removes output schemas, and structured content that only repeats a result's text. */
  structured: 'keep' | 'drop'
}

export interface RewrittenMessage {
  /** Undefined if nothing in the message changes. */
  text: string | undefined
  /** Tokens in the tool results as they go on, and the figure that a saving is measured from. */
  tokens: number
  baseline: number
}

/** The tool requests in a client's message. One that cannot be walked as JSON has none. */
export function toolRequestsIn(clientMessage: Uint8Array): ToolRequests {
  const json = new JsonBytes(clientMessage)
  const requests: ToolRequests = new Map()
  try {
    for (const message of messagesIn(json)) {
      const request = json.members(message, 'id', 'method', 'params')
      if (!request.id) {
        continue
      }
      const method = json.name(request.method)
      if (method === 'tools/call') {
        const tool = json.name(json.member(request.params, 'name')) ?? ''
        requests.set(idOf(json, request.id), { method, tool })
      } else if (method === 'tools/list') {
        requests.set(idOf(json, request.id), { method })
      }
    }
  } catch {
    return new Map()
  }
  return requests
}

/**
 * Shrinks the tool results in a server's message, where it answers one of `requests`.
 * Undefined if the message cannot be walked as JSON in UTF-8; it should then go on as it is.
 */
export function rewriteMcpMessage(
  serverMessage: Uint8Array,
  requests: ToolRequests,
  settings: McpSettings,
): RewrittenMessage | undefined {
  const json = new JsonBytes(serverMessage)
  try {
    const responses = [...responsesIn(json, requests)]
    const results = responses.flatMap((response) => toolResultsIn(json, response))
    const removals =
      settings.structured === 'drop'
        ? responses.flatMap((response) => structuredRemovals(json, response))
        : []
    const { splices, after, baseline } = rewriteResults(json, results, settings)
    const changes = [...splices, ...removals]
    const text = changes.length > 0 ? decode(json.spliced(changes)) : undefined
    return { text, tokens: after, baseline }
  } catch {
    return undefined
  }
}

interface ToolResponse {
  request: ToolRequest
  /** The members of the response's `result`. */
  result: ReturnType<typeof resultMembers>
}

function* responsesIn(json: JsonBytes, requests: ToolRequests): Generator<ToolResponse> {
  for (const message of messagesIn(json)) {
    const { id, result } = json.members(message, 'id', 'result')
    const request = id && requests.get(idOf(json, id))
    if (request) {
      yield { request, result: resultMembers(json, result) }
    }
  }
}

function resultMembers(json: JsonBytes, result: Span | undefined) {
  return json.members(result, 'tools', 'content', 'structuredContent', 'isError')
}

function toolResultsIn(json: JsonBytes, { request, result }: ToolResponse): ToolResult[] {
  if (request.method !== 'tools/call') {
    return []
  }
  const isError = json.isTrue(result.isError)
  return [...textsOf(json, result.content)].map((span) => ({ span, tool: request.tool, isError }))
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
  if (!structuredContent) {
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
