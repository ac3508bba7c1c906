import { MAX_BODY_BYTES } from '../../engine/core/limits'
import { Problem } from '../../engine/core/problem'
import { formatLabelled } from '../../engine/formats/formats'
import { type Rendered, render } from '../../engine/pipeline/render'
import { readSource } from '../../engine/pipeline/source'
import type { Lease } from '../capacity'
import { problemResponse } from '../respond'
import { ANSWER_HEADERS, renderedHeaders } from '../savings'
import { hold } from './answer-body'
import { variantTag } from './etag'
import { linkToRest } from './links'
import type { Plan } from './plan'
import { BODY_HEADERS } from './request'
import { nextPart } from './rest'

/** JSON Lines is often a live stream, which must not be held back for long. */
const WAIT_MS = { json: 30_000, jsonl: 2000 }

const SLICE_FAULTS = [
  'no-such-path',
  'ambiguous-path',
  'unknown-field',
  'invalid-filter',
  'no-rows',
  'budget-too-small',
  'not-acceptable',
]

export interface Exchange {
  method: string
  /** The URL that the caller used. */
  url: URL
  plan: Plan | undefined
  revalidatesVariant: boolean
  lease?: Lease
  /** A last say on the headers of a changed body. */
  finish?(headers: Headers, rendered: Rendered): void
}

/**
 * The one transcoder, for the proxy and the middleware. `headers` are those that the answer is to go out with.
 * Whatever goes wrong here, the answer goes out as it came; only a caller's own mistaken slice of a GET is refused.
 */
export async function transcode(
  answer: Response,
  headers: Headers,
  exchange: Exchange,
): Promise<Response> {
  const { method, plan } = exchange
  addVary(headers, 'Accept')
  const pass = (): Response =>
    new Response(answer.body, { status: answer.status, statusText: answer.statusText, headers })
  const skipped = (reason: string): Headers => {
    headers.set('X-Toon-Skipped', reason)
    return headers
  }
  if (!plan) {
    return pass()
  }
  const etag = headers.get('etag')
  if (answer.status === 304 && exchange.revalidatesVariant) {
    if (etag) {
      headers.set('etag', variantTag(etag, plan.variant))
    }
    for (const name of [...BODY_HEADERS, 'content-type']) {
      headers.delete(name)
    }
    return pass()
  }

  const format = formatLabelled(headers.get('content-type'))
  const reason = plan.skip ? 'rule' : reasonToPass(answer, method)
  if (reason || (format !== 'json' && format !== 'jsonl')) {
    skipped(reason ?? 'not-json')
    return pass()
  }
  const held = await hold(answer, WAIT_MS[format], exchange.lease)
  if (held.text === undefined) {
    return held.restore(skipped(held.reason))
  }

  let rendered: Rendered
  try {
    rendered = render(readSource(held.text, format), plan.view)
  } catch (error) {
    const code = error instanceof Problem ? error.code : 'internal'
    // After any other method the work is done, and this answer is the only one that the caller will get.
    if (
      error instanceof Problem &&
      method === 'GET' &&
      plan.callerSliced &&
      SLICE_FAULTS.includes(code)
    ) {
      // The slice may well fit the next page, and a browser must be allowed to read the refusal.
      return problemResponse(
        error,
        Object.fromEntries([...headers].filter(([name]) => /^(link$|access-control-)/.test(name))),
      )
    }
    return held.restore(skipped(code))
  }
  for (const name of [...BODY_HEADERS, ...Object.keys(ANSWER_HEADERS), 'transfer-encoding']) {
    headers.delete(name)
  }
  for (const [name, value] of Object.entries(renderedHeaders(rendered))) {
    headers.set(name, value)
  }
  headers.set('X-Source-Format', format)
  if (etag) {
    headers.set('etag', variantTag(etag, plan.variant))
  }
  if (method === 'GET') {
    linkToRest(
      headers,
      exchange.url,
      plan.given,
      nextPart(plan.options, plan.rest, rendered.omitted),
    )
  }
  exchange.finish?.(headers, rendered)
  return new Response(rendered.text, {
    status: answer.status,
    statusText: answer.statusText,
    headers,
  })
}

function reasonToPass({ status, headers, body }: Response, method: string): string | undefined {
  if (status < 200 || status >= 300 || status === 206) {
    return `status-${status}`
  }
  if (method === 'HEAD' || status === 204 || status === 205 || !body) {
    return 'no-body'
  }
  if (/\bno-transform\b/i.test(headers.get('cache-control') ?? '')) {
    return 'no-transform'
  }
  return Number(headers.get('content-length')) > MAX_BODY_BYTES ? 'too-large' : undefined
}

export function addVary(headers: Headers, name: string): void {
  const varied = (headers.get('vary') ?? '').toLowerCase().split(/\s*,\s*/)
  if (!varied.includes(name.toLowerCase()) && !varied.includes('*')) {
    headers.append('vary', name)
  }
}
