import { MAX_LLM_REQUEST_BYTES } from '../../engine/core/limits'
import { formatLabelled } from '../../engine/formats/formats'
import { chooseTokenizer } from '../../engine/tokens/tokenizer'
import { rewriteMcpMessage, toolRequestsIn } from '../../engine/tool-results/mcp-messages'
import { isReadableCoding, readBytes } from '../../http/body'
import { bufferResponse } from '../../http/buffered-response'
import { leaseOf } from '../../http/capacity'
import { savingsHeaders } from '../../http/savings'
import { rewritingEvents } from '../../http/server-sent-events'
import { BODY_HEADERS } from '../../http/transcode/request'
import type { Upstream } from '../settings/upstreams'
import { relayTo, respondRelayed } from './relay'

const WAIT_MS = 600_000

/**
 * Streamable HTTP, with the results of `tools/call` shrunk on their way back, in JSON or in events.
 */
export async function proxyMcp(
  request: Request,
  upstream: Upstream,
  path: string,
): Promise<Response> {
  const relay = relayTo(request, upstream, path)
  if (request.method !== 'POST' || !isReadableCoding(request.headers.get('content-encoding'))) {
    return respondRelayed(await relay())
  }
  const bytes = await readBytes(request, MAX_LLM_REQUEST_BYTES)
  const toolRequests = toolRequestsIn(bytes)
  const relayed = await relay([bytes])
  const { response, headers } = relayed
  if (toolRequests.size === 0 || response.status !== 200 || !response.body) {
    return respondRelayed(relayed)
  }

  const rewrite = (message: Uint8Array) => rewriteMcpMessage(message, toolRequests, upstream)
  const type = headers.get('content-type')
  const dropBodyHeaders = (): void => {
    for (const name of [...BODY_HEADERS, 'etag']) {
      headers.delete(name)
    }
  }

  // fetch inflates these two codings and no others.
  if (
    /^text\/event-stream/i.test(type ?? '') &&
    /^(identity|gzip|br)$/.test(headers.get('content-encoding') ?? 'identity')
  ) {
    dropBodyHeaders()
    return respondRelayed(
      relayed,
      {},
      response.body.pipeThrough(rewritingEvents((data) => rewrite(data)?.text)),
    )
  }
  if (formatLabelled(type) !== 'json') {
    return respondRelayed(relayed)
  }
  const buffered = await bufferResponse(response, WAIT_MS, leaseOf(request))
  const rewritten = buffered.text === undefined ? undefined : rewrite(Buffer.from(buffered.text))
  const outcome = rewritten
    ? savingsHeaders({
        tokens: rewritten.tokens,
        baseline: rewritten.baseline,
        tokenizer: chooseTokenizer({}),
      })
    : { 'X-Toon-Skipped': buffered.reason || 'invalid-json' }
  for (const [name, value] of Object.entries(outcome)) {
    headers.set(name, value)
  }
  if (rewritten?.text === undefined) {
    return buffered.restore(headers)
  }
  dropBodyHeaders()
  return respondRelayed(relayed, { 'Content-Type': 'application/json' }, rewritten.text)
}
