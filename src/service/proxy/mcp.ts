import { formatLabelled } from '../../engine/formats/formats'
import {
  type McpRequests,
  requestsIn,
  rewriteMcpMessage,
} from '../../engine/tool-results/mcp-messages'
import { readLlmBody } from '../../http/body'
import { bufferResponse } from '../../http/buffered-response'
import { leaseOf } from '../../http/capacity'
import { deleteHeaders, forbidsTransform, setHeaders } from '../../http/headers'
import { isReadableCoding } from '../../http/inflate'
import { toolResultHeaders } from '../../http/savings'
import { BODY_HEADERS } from '../../http/transcode/request'
import { mcpErrorEvents } from './error-events'
import type { Exchange } from './exchange'
import { isEventStream, passOn } from './pass-on'
import { type Relayed, relayTo } from './relay'

const WAIT_MS = 600_000
const CHANGED_BODY_HEADERS = [...BODY_HEADERS, 'etag']

/**
 * Streamable HTTP, with the results of `tools/call` shrunk on their way back, in JSON or in events.
 */
export async function proxyMcp(exchange: Exchange): Promise<Response> {
  const { requests, relayed: sent } = await send(exchange)
  const relayed = await sent
  const { response, headers } = relayed
  const isRewritten = !forbidsTransform(exchange.request.headers)
  if (!isRewritten) {
    headers.set('X-Toon-Skipped', 'no-transform')
  }
  if (isEventStream(response)) {
    return relayEventStream(exchange, relayed, requests, isRewritten)
  }
  const concernsTools = [...requests.values()].some(({ method }) => method !== 'other')
  const isJson = formatLabelled(headers.get('content-type')) === 'json'
  if (isRewritten && concernsTools && isJson && response.status === 200) {
    return relayJson(exchange, relayed, requests)
  }
  return passOn(exchange, response, headers)
}

/** It returns before the response begins, so that the body is not held while the tool works. */
async function send(
  exchange: Exchange,
): Promise<{ requests: McpRequests; relayed: Promise<Relayed> }> {
  const { request } = exchange
  const relay = relayTo(exchange)
  if (request.method !== 'POST' || !isReadableCoding(request.headers.get('content-encoding'))) {
    return { requests: new Map(), relayed: relay() }
  }
  const bytes = await readLlmBody(request)
  return { requests: requestsIn(bytes), relayed: relay([bytes]) }
}

function relayEventStream(
  exchange: Exchange,
  { response, headers }: Relayed,
  requests: McpRequests,
  isRewritten: boolean,
): Promise<Response> {
  const { upstream, log } = exchange
  const unanswered = new Set(requests.keys())
  let isResumable = false
  deleteHeaders(headers, CHANGED_BODY_HEADERS)
  return passOn(exchange, response, headers, {
    onEvent(data, id) {
      isResumable ||= id !== undefined
      const message = rewriteMcpMessage(data, requests, upstream)
      for (const answered of message?.answered ?? []) {
        unanswered.delete(answered)
      }
      if (!message || !isRewritten) {
        return undefined
      }
      log.addResults(message.outcomes)
      return message.text
    },
    // A client resumes a stream whose events have ids, and an error would lose it the answer.
    onBreak: () => (isResumable ? '' : mcpErrorEvents(upstream, unanswered)),
    onEnd: log.holdOpen(),
  })
}

async function relayJson(
  { request, upstream }: Exchange,
  { response, headers }: Relayed,
  requests: McpRequests,
): Promise<Response> {
  const buffered = await bufferResponse(response, WAIT_MS, leaseOf(request))
  const message =
    buffered.text === undefined
      ? undefined
      : rewriteMcpMessage(Buffer.from(buffered.text), requests, upstream)
  const skipped = { 'X-Toon-Skipped': buffered.reason || 'invalid-json' }
  setHeaders(headers, message ? toolResultHeaders(message.outcomes) : skipped)
  if (message?.text === undefined) {
    return buffered.restore(headers)
  }
  deleteHeaders(headers, CHANGED_BODY_HEADERS)
  headers.set('Content-Type', 'application/json')
  return new Response(message.text, { status: response.status, headers })
}
