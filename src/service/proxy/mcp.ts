import { MAX_LLM_REQUEST_BYTES } from '../../engine/core/limits'
import { formatLabelled } from '../../engine/formats/formats'
import { chooseTokenizer } from '../../engine/tokens/tokenizer'
import { JsonBytes } from '../../engine/tool-results/json-bytes'
import { type Asked, askedIn, rewriteReplies } from '../../engine/tool-results/mcp-messages'
import { isReadableCoding, readBytes } from '../../http/body'
import { leaseOf } from '../../http/capacity'
import { savingsHeaders } from '../../http/savings'
import { rewritingEvents } from '../../http/server-sent-events'
import { hold } from '../../http/transcode/answer-body'
import { BODY_HEADERS } from '../../http/transcode/request'
import type { Upstream } from '../settings/upstreams'
import { relayTo, respondRelayed } from './relay'

const WAIT_MS = 600_000

/** Streamable HTTP, with the results of `tools/call` shrunk on their way back, in JSON or in events. */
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
  const asked: Asked = orNothing(() => askedIn(new JsonBytes(bytes))) ?? new Map()
  const relayed = await relay([bytes])
  const { answer, headers } = relayed
  if (asked.size === 0 || answer.status !== 200 || !answer.body) {
    return respondRelayed(relayed)
  }

  const rewrite = (message: Uint8Array) =>
    orNothing(() => {
      const json = new JsonBytes(message)
      const { splices, after, baseline } = rewriteReplies(
        json,
        asked,
        upstream,
        upstream.structured === 'drop',
      )
      const text =
        splices.length > 0
          ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: false }).decode(
              Buffer.concat(json.spliced(splices)),
            )
          : undefined
      return {
        text,
        savings: savingsHeaders({ tokens: after, baseline, tokenizer: chooseTokenizer({}) }),
      }
    })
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
      answer.body.pipeThrough(rewritingEvents((data) => rewrite(data)?.text)),
    )
  }
  if (formatLabelled(type) !== 'json') {
    return respondRelayed(relayed)
  }
  const held = await hold(answer, WAIT_MS, leaseOf(request))
  const rewritten = held.text === undefined ? undefined : rewrite(Buffer.from(held.text))
  for (const [name, value] of Object.entries(
    rewritten?.savings ?? { 'X-Toon-Skipped': held.reason || 'invalid-json' },
  )) {
    headers.set(name, value)
  }
  if (rewritten?.text === undefined) {
    return held.restore(headers)
  }
  dropBodyHeaders()
  return respondRelayed(relayed, { 'Content-Type': 'application/json' }, rewritten.text)
}

/** A message that cannot be walked goes on as it is. */
function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
