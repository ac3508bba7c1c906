import type { MiddlewareHandler } from 'hono'
import { Problem } from '../engine/core/problem'
import { checkOptions } from '../engine/pipeline/options'
import { ruleFor } from '../engine/pipeline/shaping-rule'
import { problemResponse } from '../http/respond'
import { rewriteLinks } from '../http/transcode/links'
import { splitQuery } from '../http/transcode/option-query'
import { toJsonRequest } from '../http/transcode/request'
import { transcode } from '../http/transcode/response'
import { chooseTranscoding } from '../http/transcode/transcoding'
import { MiddlewareOptions } from './options'
import { inProgramWords } from './wording'

/**
 * Transcodes a Hono app's JSON responses for callers that ask, as the proxy does. `options` are
 * the defaults for those callers. Handlers see a plain JSON request: no `toon.` options, no TOON
 * in `Accept`, and a TOON body as JSON.
 *
 * @example
 * app.use(toon())
 */
export function toon(options: MiddlewareOptions = {}): MiddlewareHandler {
  const { rules = [], ...defaults } = inProgramWords(() => checkOptions(MiddlewareOptions, options))

  const handle: MiddlewareHandler = async (c, next) => {
    const request = c.req.raw
    const { method, signal, cf } = request
    const url = new URL(request.url)
    const query = splitQuery(url.search)
    const rule = ruleFor(rules, c.req.path)
    const transcoding = chooseTranscoding(query.callerOptions, request.headers, rule, defaults)
    const {
      headers: requestHeaders,
      jsonBody,
      revalidatesVariant,
    } = await toJsonRequest(request, transcoding)
    const search = query.apiQuery && `?${query.apiQuery}`
    const handlerUrl = new URL(url.origin + url.pathname + search)
    const isConditional = requestHeaders.has('if-match') || requestHeaders.has('if-none-match')
    if (transcoding || jsonBody !== undefined || isConditional) {
      const body = jsonBody ?? (request.bodyUsed ? await c.req.arrayBuffer() : request.body)
      c.req.raw = new Request(handlerUrl, {
        method,
        headers: requestHeaders,
        body,
        signal,
        cf,
        duplex: 'half',
      } as RequestInit)
    }

    await next()

    // A response that opens a WebSocket cannot be copied.
    if (c.res.status === 101) {
      return
    }
    const headers = new Headers(c.res.headers)
    if (query.callerOptions.size > 0) {
      const ifOwn = (link: URL) => (link.origin === url.origin ? link : undefined)
      rewriteLinks(headers, handlerUrl, ifOwn, query.callerOptions, method)
    }
    const response = await transcode(c.res, headers, {
      method,
      url,
      transcoding,
      revalidatesVariant,
    })
    replaceResponse(c, response)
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
      replaceResponse(c, problemResponse(error))
    }
  }
}

/** Hono copies the old response's headers onto a new one, unless the old is cleared first. */
function replaceResponse(c: { res: Response | undefined }, response: Response): void {
  c.res = undefined
  c.res = response
}
