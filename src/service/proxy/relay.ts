import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { deleteHeaders, setHeaders } from '../../http/headers'
import { streamOf } from '../../http/stream'
import { rewriteLinks } from '../../http/transcode/links'
import { OPTION_PREFIX, splitQuery } from '../../http/transcode/option-query'
import { BODY_HEADERS } from '../../http/transcode/request'
import type { Upstream } from '../settings/upstreams'
import { forward } from './forward'
import { headersForCaller } from './headers'
import { targetOf, throughProxy } from './target'

/** An upstream's response, not yet read. */
export interface Relayed {
  response: Response
  /** The headers to send to the caller. */
  headers: Headers
}

/**
 * Checks an LLM or MCP request before its body is read, and returns a function that sends it
 * upstream. That function's `pieces`, if given, take the place of the body.
 */
export function relayTo(
  request: Request,
  upstream: Upstream,
  path: string,
): (pieces?: Uint8Array[]) => Promise<Relayed> {
  const url = new URL(request.url)
  const { apiQuery, callerOptions } = splitQuery(url.search)
  const [option] = callerOptions.keys()
  if (option !== undefined) {
    throw new Problem(
      'unknown-option',
      `This upstream takes no option ${quoted(OPTION_PREFIX + option)}.`,
      {
        hint: "Tool results are shaped by the upstream's rules.",
      },
    )
  }
  const target = targetOf(upstream, path, apiQuery)

  return async (pieces) => {
    const requestHeaders = new Headers(request.headers)
    if (pieces) {
      deleteHeaders(requestHeaders, BODY_HEADERS)
    }
    const response = await forward(request, upstream, target, {
      method: request.method,
      headers: requestHeaders,
      body: pieces ? streamOf(pieces) : request.body,
    })
    const headers = headersForCaller(response.headers, upstream, request)
    rewriteLinks(headers, target, throughProxy(upstream, url.origin), callerOptions, request.method)
    return { response, headers }
  }
}

/** The response for the caller: the upstream's, with any extra headers or another body. */
export function respondRelayed(
  { response, headers }: Relayed,
  extraHeaders: Record<string, string> = {},
  body: BodyInit | null = response.body,
): Response {
  setHeaders(headers, extraHeaders)
  return new Response(body, { status: response.status, statusText: response.statusText, headers })
}
