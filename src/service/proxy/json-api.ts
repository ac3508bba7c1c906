import { ruleFor } from '../../engine/pipeline/shaping-rule'
import { leaseOf } from '../../http/capacity'
import { shouldGzip } from '../../http/respond'
import { addVary, transcode } from '../../http/transcode/answer'
import { rewriteLinks } from '../../http/transcode/links'
import { planOf, splitQuery } from '../../http/transcode/plan'
import { inbound } from '../../http/transcode/request'
import type { Upstream } from '../settings/upstreams'
import { forward } from './forward'
import { headersForCaller } from './headers'
import { fullyDecoded, routeBack, targetOf } from './target'

/** `path` is what follows the upstream's name, as it was sent. */
export async function proxyJsonApi(
  request: Request,
  upstream: Upstream,
  path: string,
): Promise<Response> {
  const { method } = request
  const url = new URL(request.url)
  const query = splitQuery(url.search)
  const target = targetOf(upstream, path, query.theirs)
  const plan = planOf(
    query.ours,
    request.headers.get('accept') ?? undefined,
    ruleFor(upstream.rules, fullyDecoded(path) || '/'),
  )
  const { headers: sent, json, revalidatesVariant } = await inbound(request, plan)

  const answer = await forward(request, upstream, target, {
    method,
    headers: sent,
    body: json ?? request.body,
  })

  const headers = headersForCaller(answer.headers, upstream, request)
  rewriteLinks(headers, target, routeBack(upstream, url.origin), query.ours, method)
  return transcode(answer, headers, {
    method,
    url,
    plan,
    revalidatesVariant,
    lease: leaseOf(request),
    finish(changed, rendered) {
      addVary(changed, 'Accept-Encoding')
      if (shouldGzip(request, rendered)) {
        changed.set('content-encoding', 'gzip')
      }
    },
  })
}
