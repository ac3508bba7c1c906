import { wildcard } from '../../core/wildcard'
import type { Span } from '../../toon/fault'
import { JsonBytes } from '../json-bytes'
import { callOf } from '../provider'
import { type McpSettings, usesStash } from '../settings'
import { QUERY_TOOL } from '../stash/query'
import type { ToolCall } from '../tool-call'

const SPACE = 0x20

export type McpRequest =
  | { method: 'tools/list'; isFirstPage: boolean }
  | { method: 'tools/call'; call: ToolCall; queryArguments?: string }
  | { method: 'other' }

/** By the JSON of each request's id. A response carries only that id, not the tool's name. */
export type McpRequests = Map<string, McpRequest>

/** What a client's message asks. */
export interface ClientMessage {
  requests: McpRequests
  /** The ids of the requests that it cancels. */
  cancelled: string[]
  /** The first tool that it calls and may not. Empty if it cannot be read, and could call any. */
  forbiddenTool?: string
}

/** Reads a client's message. One that cannot be walked as JSON has no requests. */
export function readClientMessage(
  bytes: Uint8Array,
  { tools }: Pick<McpSettings, 'tools'>,
): ClientMessage {
  const json = new JsonBytes(bytes)
  const message: ClientMessage = { requests: new Map(), cancelled: [] }
  try {
    for (const one of messagesIn(json)) {
      const { id, method, params } = json.members(one, 'id', 'method', 'params')
      const request = requestOf(json, json.name(method), params)
      if (id && method) {
        message.requests.set(idOf(json, id), request)
      }
      const cancelledId =
        json.name(method) === 'notifications/cancelled' && json.member(params, 'requestId')
      if (cancelledId) {
        message.cancelled.push(idOf(json, cancelledId))
      }
      if (request.method === 'tools/call' && !isAllowed(request.call.name, tools)) {
        message.forbiddenTool ??= request.call.name
      }
    }
    return message
  } catch {
    const isBlank = bytes.every((byte) => byte <= SPACE)
    return { requests: new Map(), cancelled: [], forbiddenTool: isBlank ? undefined : tools && '' }
  }
}

export function isAllowed(tool: string, patterns: string[] | undefined): boolean {
  return !patterns || patterns.some((pattern) => wildcard(pattern)(tool))
}

/** The message's one request, if that is a call of `toon_query` which we answer ourselves. */
export function ownQueryIn(
  { requests }: ClientMessage,
  settings: McpSettings,
): { id: string; arguments: string } | undefined {
  const [[id, request] = []] = requests
  const isQuery =
    requests.size === 1 &&
    request?.method === 'tools/call' &&
    usesStash(settings) &&
    settings.mode === 'live'
  return isQuery && id && request.queryArguments
    ? { id, arguments: request.queryArguments }
    : undefined
}

/** The protocol's revision of March 2025 allowed batches. */
export function messagesIn(json: JsonBytes): Iterable<Span> {
  return json.isArray(json.root) ? json.items(json.root) : [json.root]
}

/** One spelling for each id, since a server may escape a string in another way than its client. */
export function idOf(json: JsonBytes, id: Span): string {
  return json.isString(id) ? JSON.stringify(json.text(id)) : json.source(id)
}

function requestOf(json: JsonBytes, method: string | undefined, params?: Span): McpRequest {
  if (method === 'tools/list') {
    return { method, isFirstPage: !json.isString(json.member(params, 'cursor')) }
  }
  if (method !== 'tools/call') {
    return { method: 'other' }
  }
  const { name, arguments: input } = json.members(params, 'name', 'arguments')
  const call = callOf(json, { name, input })
  // Parsed now, so that the request's bytes are not held while the tool works.
  const parsed = call.input()
  const argumentsText = (): string => (input ? json.source(input) : '{}')
  return {
    method,
    call: { ...call, input: () => parsed },
    queryArguments: call.name === QUERY_TOOL.name ? argumentsText() : undefined,
  }
}
