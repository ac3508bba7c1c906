import { ruleFor } from '../../engine/pipeline/shaping-rule'
import { leaseOf } from '../../http/capacity'
import { addVary } from '../../http/headers'
import { shouldGzip } from '../../http/respond'
import { rewriteLinks } from '../../http/transcode/links'
import { splitQuery } from '../../http/transcode/option-query'
import { toJsonRequest } from '../../http/transcode/request'
import { transcode } from '../../http/transcode/response'
import { chooseTranscoding } from '../../http/transcode/transcoding'
import type { Exchange } from './exchange'
import { forward } from './forward'
import { headersForCaller } from './headers'
import { passOn } from './pass-on'
import { fullyDecoded, targetOf, throughProxy } from './target'

/** Sends a request to a JSON API, and transcodes the response if the caller or a rule asks. */
export async function proxyJsonApi(exchange: Exchange): Promise<Response> {
  const { request, upstream, path } = exchange
  const { method } = request
  const url = new URL(request.url)
  const query = splitQuery(url.search)
  const target = targetOf(upstream, path, query.apiQuery)
  const rule = ruleFor(upstream.rules, fullyDecoded(path) || '/')
  const transcoding = chooseTranscoding(query.callerOptions, request.headers, rule)
  const {
    headers: requestHeaders,
    jsonBody,
    revalidatesVariant,
  } = await toJsonRequest(request, transcoding)

  // A TOON body is only text by now, so its room is free while the upstream works.
  leaseOf(request)?.release()
  const response = await forward(request, upstream, target, {
    method,
    headers: requestHeaders,
    body: jsonBody ?? request.body,
  })

  const headers = headersForCaller(response.headers, upstream)
  rewriteLinks(headers, target, throughProxy(upstream, url.origin), query.callerOptions, method)
  return transcode(response, headers, {
    method,
    url,
    transcoding,
    revalidatesVariant,
    lease: leaseOf(request),
    passOn: (unread, changed) => passOn(exchange, unread, changed),
    finishHeaders(changed, rendered) {
      addVary(changed, 'Accept-Encoding')
      if (shouldGzip(request, rendered)) {
        changed.set('content-encoding', 'gzip')
      }
    },
  })
}
