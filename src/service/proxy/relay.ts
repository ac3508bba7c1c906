import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { leaseOf } from '../../http/capacity'
import { deleteHeaders } from '../../http/headers'
import { streamOf } from '../../http/stream'
import { rewriteLinks } from '../../http/transcode/links'
import { OPTION_PREFIX, splitQuery } from '../../http/transcode/option-query'
import { BODY_HEADERS } from '../../http/transcode/request'
import type { Exchange } from './exchange'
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
export function relayTo({
  request,
  upstream,
  path,
}: Exchange): (pieces?: Uint8Array[]) => Promise<Relayed> {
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

  async function send(requestHeaders: Headers, body: ReadableStream | null): Promise<Relayed> {
    const { method } = request
    const response = await forward(request, upstream, target, {
      method,
      headers: requestHeaders,
      body,
    })
    const headers = headersForCaller(response.headers, upstream)
    rewriteLinks(headers, target, throughProxy(upstream, url.origin), callerOptions, method)
    return { response, headers }
  }

  return (pieces) => {
    const headers = new Headers(request.headers)
    if (!pieces) {
      return send(headers, request.body)
    }
    deleteHeaders(headers, BODY_HEADERS)
    // The model may think for minutes, and nothing is held meanwhile.
    return send(
      headers,
      streamOf(pieces, () => leaseOf(request)?.release()),
    )
  }
}
