import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { streamOf } from '../../http/stream'
import { rewriteLinks } from '../../http/transcode/links'
import { PREFIX, splitQuery } from '../../http/transcode/plan'
import { BODY_HEADERS } from '../../http/transcode/request'
import type { Upstream } from '../settings/upstreams'
import { forward } from './forward'
import { headersForCaller } from './headers'
import { routeBack, targetOf } from './target'

export interface Relayed {
  answer: Response
  /** Those that the answer is to go out with. */
  headers: Headers
}

/** The call for LLM and MCP traffic, checked before its body is read. `pieces` take the place of that body. */
export function relayTo(
  request: Request,
  upstream: Upstream,
  path: string,
): (pieces?: Uint8Array[]) => Promise<Relayed> {
  const url = new URL(request.url)
  const { theirs, ours } = splitQuery(url.search)
  const [option] = ours.keys()
  if (option !== undefined) {
    throw new Problem(
      'unknown-option',
      `This upstream takes no option ${quoted(PREFIX + option)}.`,
      {
        hint: "Tool results are shaped by the upstream's rules.",
      },
    )
  }
  const target = targetOf(upstream, path, theirs)

  return async (pieces) => {
    const sent = new Headers(request.headers)
    if (pieces) {
      for (const name of BODY_HEADERS) {
        sent.delete(name)
      }
    }
    const answer = await forward(request, upstream, target, {
      method: request.method,
      headers: sent,
      body: pieces ? streamOf(pieces) : request.body,
    })
    const headers = headersForCaller(answer.headers, upstream, request)
    rewriteLinks(headers, target, routeBack(upstream, url.origin), ours, request.method)
    return { answer, headers }
  }
}

export function respondRelayed(
  { answer, headers }: Relayed,
  more: Record<string, string> = {},
  body: BodyInit | null = answer.body,
): Response {
  for (const [name, value] of Object.entries(more)) {
    headers.set(name, value)
  }
  return new Response(body, { status: answer.status, statusText: answer.statusText, headers })
}
