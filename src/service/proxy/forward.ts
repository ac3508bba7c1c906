import { Problem } from '../../engine/core/problem'
import type { Upstream } from '../settings/upstreams'
import { headersForUpstream } from './headers'

const DEFAULT_TIMEOUT_MS = 30_000
/** A model or a tool may work for minutes before its answer begins. */
const DEFAULT_LLM_TIMEOUT_MS = 600_000

export interface Outgoing {
  method: string
  headers: Headers
  body: BodyInit | null
}

/** One call to an upstream. It resolves when the answer begins, and is cancelled when the caller hangs up. */
export async function forward(
  caller: Request,
  upstream: Upstream,
  url: URL,
  { method, headers, body }: Outgoing,
): Promise<Response> {
  const timeoutMs =
    upstream.timeout_ms ?? (upstream.kind === 'json' ? DEFAULT_TIMEOUT_MS : DEFAULT_LLM_TIMEOUT_MS)
  const isRead = method === 'GET' || method === 'HEAD'
  if (isRead && (Number(headers.get('content-length')) > 0 || headers.has('transfer-encoding'))) {
    throw new Problem(
      'unreadable-body',
      `A Worker cannot send a ${method} with a body, so nothing was sent.`,
      {
        hint: 'Use POST, if the upstream takes it.',
      },
    )
  }
  const wait = new AbortController()
  const timer = setTimeout(() => wait.abort(), timeoutMs)
  try {
    const answer = await fetch(url, {
      method,
      headers: headersForUpstream(headers, upstream, caller),
      body: isRead ? null : body,
      // A followed redirect would carry credentials to another origin.
      redirect: 'manual',
      signal: AbortSignal.any([caller.signal, wait.signal]),
      // A negative lifetime keeps the answer out of Cloudflare's cache.
      cf: { cacheTtlByStatus: { '100-599': -1 } },
    })
    if (answer.status <= 599) {
      return answer
    }
    await answer.body?.cancel()
    throw new Problem(
      'upstream-failed',
      `"${upstream.name}" answered with the status ${answer.status}, which HTTP does not have.`,
      { cause: 'http_protocol_error' },
    )
  } catch (error) {
    if (error instanceof Problem) {
      throw error
    }
    // The error's own text may hold the URL, and with it the caller's credentials.
    if (!wait.signal.aborted) {
      throw new Problem('upstream-failed', `The connection to "${upstream.name}" failed.`, {
        cause: 'connection_terminated',
      })
    }
    throw new Problem(
      'upstream-timeout',
      `"${upstream.name}" did not begin to answer within ${timeoutMs} ms.`,
      {
        cause: 'http_response_timeout',
      },
    )
  } finally {
    clearTimeout(timer)
  }
}
