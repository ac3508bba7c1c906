import type { MiddlewareHandler } from 'hono'
import { z } from 'zod'
import { Problem } from '../engine/core/problem'
import { checkOptions, viewOptions } from '../engine/pipeline/options'
import { ruleFor, shapingRule } from '../engine/pipeline/shaping-rule'
import { problemResponse } from '../http/respond'
import { transcode } from '../http/transcode/answer'
import { rewriteLinks } from '../http/transcode/links'
import { planOf, splitQuery } from '../http/transcode/plan'
import { inbound } from '../http/transcode/request'
import type { MiddlewareOptions } from './options'

const schema = z.object({ ...viewOptions, rules: z.array(shapingRule).default([]) })

/**
 * Transcodes a Hono app's JSON answers for callers that ask, as the proxy does. The options are defaults for them.
 * Handlers see a plain JSON request: no `toon.` options, no TOON in `Accept`, and a TOON body as JSON.
 */
export function toon(options: MiddlewareOptions = {}): MiddlewareHandler {
  const { rules, ...defaults } = checkOptions(schema, options)

  const handle: MiddlewareHandler = async (c, next) => {
    const request = c.req.raw
    const { method, signal, cf } = request
    const url = new URL(request.url)
    const query = splitQuery(url.search)
    const plan = planOf(query.ours, c.req.header('accept'), ruleFor(rules, c.req.path), defaults)
    const { headers: sent, json, revalidatesVariant } = await inbound(request, plan)
    const inner = new URL(`${url.origin}${url.pathname}${query.theirs && `?${query.theirs}`}`)
    if (plan || json !== undefined || sent.has('if-match') || sent.has('if-none-match')) {
      const body = json ?? (request.bodyUsed ? await c.req.arrayBuffer() : request.body)
      c.req.raw = new Request(inner, {
        method,
        headers: sent,
        body,
        signal,
        cf,
        duplex: 'half',
      } as RequestInit)
    }

    await next()

    // A WebSocket's answer cannot be made anew.
    if (c.res.status === 101) {
      return
    }
    const headers = new Headers(c.res.headers)
    if (query.ours.size > 0) {
      rewriteLinks(
        headers,
        inner,
        (link) => (link.origin === url.origin ? link : undefined),
        query.ours,
        method,
      )
    }
    const response = await transcode(c.res, headers, { method, url, plan, revalidatesVariant })
    replaceAnswer(c, response)
  }

  return async (c, next) => {
    try {
      await handle(c, next)
    } catch (error) {
      if (!(error instanceof Problem)) {
        throw error
      }
      if (!c.finalized) {
        return problemResponse(error)
      }
      replaceAnswer(c, problemResponse(error))
    }
  }
}

/** Hono copies the old answer's headers onto a new one, stale ones included, unless it is cleared first. */
function replaceAnswer(c: { res: Response | undefined }, response: Response): void {
  c.res = undefined
  c.res = response
}
