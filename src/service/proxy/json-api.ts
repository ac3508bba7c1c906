import { ruleFor } from '../../engine/pipeline/shaping-rule'
import { leaseOf } from '../../http/capacity'
import { addVary } from '../../http/headers'
import { shouldGzip } from '../../http/respond'
import { rewriteLinks } from '../../http/transcode/links'
import { splitQuery } from '../../http/transcode/option-query'
import { toJsonRequest } from '../../http/transcode/request'
import { transcode } from '../../http/transcode/response'
import { chooseTranscoding } from '../../http/transcode/transcoding'
import type { Upstream } from '../settings/upstreams'
import { forward } from './forward'
import { headersForCaller } from './headers'
import { fullyDecoded, targetOf, throughProxy } from './target'

/**
 * Sends a request to a JSON API, and transcodes the response if the caller or a rule asks.
 * `path` is what follows the upstream's name, as it was sent.
 */
export async function proxyJsonApi(
  request: Request,
  upstream: Upstream,
  path: string,
): Promise<Response> {
  const { method } = request
  const url = new URL(request.url)
  const query = splitQuery(url.search)
  const target = targetOf(upstream, path, query.apiQuery)
  const accept = request.headers.get('accept') ?? undefined
  const rule = ruleFor(upstream.rules, fullyDecoded(path) || '/')
  const transcoding = chooseTranscoding(query.callerOptions, accept, rule)
  const {
    headers: requestHeaders,
    jsonBody,
    revalidatesVariant,
  } = await toJsonRequest(request, transcoding)

  const response = await forward(request, upstream, target, {
    method,
    headers: requestHeaders,
    body: jsonBody ?? request.body,
  })

  const headers = headersForCaller(response.headers, upstream, request)
  rewriteLinks(headers, target, throughProxy(upstream, url.origin), query.callerOptions, method)
  return transcode(response, headers, {
    method,
    url,
    transcoding,
    revalidatesVariant,
    lease: leaseOf(request),
    finishHeaders(changed, rendered) {
      addVary(changed, 'Accept-Encoding')
      if (shouldGzip(request, rendered)) {
        changed.set('content-encoding', 'gzip')
      }
    },
  })
}
