import { Problem } from '../../engine/core/problem'
import { isReadMethod } from '../../http/method'
import type { Upstream } from '../settings/upstreams'
import { headersForUpstream } from './headers'

const DEFAULT_TIMEOUT_MS = 30_000
/** A model or a tool may work for minutes before its response begins. */
const DEFAULT_LLM_TIMEOUT_MS = 600_000
const MAX_HTTP_STATUS = 599

/** What to send. The headers are filtered before they go. */
export interface UpstreamRequest {
  method: string
  headers: Headers
  body: BodyInit | null
}

/** Calls an upstream. It resolves when the response begins, and stops if the caller hangs up. */
export async function forward(
  caller: Request,
  upstream: Upstream,
  url: URL,
  { method, headers, body }: UpstreamRequest,
): Promise<Response> {
  const defaultTimeoutMs = upstream.kind === 'json' ? DEFAULT_TIMEOUT_MS : DEFAULT_LLM_TIMEOUT_MS
  const timeoutMs = upstream.timeout_ms ?? defaultTimeoutMs
  const isRead = isReadMethod(method)
  const hasBody = Number(headers.get('content-length')) > 0 || headers.has('transfer-encoding')
  if (isRead && hasBody) {
    throw new Problem(
      'unreadable-body',
      `A Worker cannot send a ${method} with a body, so nothing was sent.`,
      { hint: 'Use POST, if the upstream takes it.' },
    )
  }
  const timeout = new AbortController()
  const timer = setTimeout(() => timeout.abort(), timeoutMs)
  try {
    const response = await fetch(url, {
      method,
      headers: headersForUpstream(headers, upstream, caller),
      body: isRead ? null : body,
      // A followed redirect would carry credentials to another origin.
      redirect: 'manual',
      signal: AbortSignal.any([caller.signal, timeout.signal]),
      // A negative lifetime keeps the response out of Cloudflare's cache.
      cf: { cacheTtlByStatus: { '100-599': -1 } },
    })
    if (response.status <= MAX_HTTP_STATUS) {
      return response
    }
    await response.body?.cancel()
    throw new Problem(
      'upstream-failed',
      `"${upstream.name}" answered with the status ${response.status}, which HTTP does not have.`,
      { cause: 'http_protocol_error' },
    )
  } catch (error) {
    if (error instanceof Problem) {
      throw error
    }
    // The error's own text may hold the URL, and with it the caller's credentials.
    if (!timeout.signal.aborted) {
      throw new Problem('upstream-failed', `The connection to "${upstream.name}" failed.`, {
        cause: 'connection_terminated',
      })
    }
    throw new Problem(
      'upstream-timeout',
      `"${upstream.name}" did not begin to answer within ${timeoutMs} ms.`,
      { cause: 'http_response_timeout' },
    )
  } finally {
    clearTimeout(timer)
  }
}
