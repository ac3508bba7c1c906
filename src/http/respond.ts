import type { Problem } from '../core/problem'
import type { Rendered } from '../pipeline/render'
import type { AppContext } from './context'
import { acceptsGzip } from './negotiation'
import { renderedHeaders } from './savings'

const GZIP_FROM_LENGTH = 1400

export function respond(c: AppContext, rendered: Rendered, more: Record<string, string> = {}, status = 200): Response {
  const headers: Record<string, string> = { ...renderedHeaders(rendered), Vary: 'Accept', ...more }
  if (rendered.format === 'toon' && rendered.text.length >= GZIP_FROM_LENGTH) {
    headers.Vary += ', Accept-Encoding'
    // The edge does not compress TOON's media types. Given this header, the runtime does.
    if (clientAcceptsGzip(c.req.raw)) headers['Content-Encoding'] = 'gzip'
  }
  return new Response(rendered.text, { status, headers })
}

export function problemResponse(problem: Problem, more: Record<string, string> = {}): Response {
  const headers: Record<string, string> = { 'Content-Type': 'application/problem+json', ...more }
  if (problem.status === 401) headers['WWW-Authenticate'] = 'Bearer realm="toon-edge"'
  if (problem.code === 'rate-limited') headers['Retry-After'] = '60'
  if (problem.status === 406) headers.Vary = 'Accept'
  return new Response(JSON.stringify(problem), { status: problem.status, headers })
}

/** The edge overwrites Accept-Encoding, and keeps the client's own in `cf`. */
export function clientAcceptsGzip(request: Request): boolean {
  const own = request.cf ? request.cf.clientAcceptEncoding : request.headers.get('accept-encoding')
  return typeof own === 'string' && acceptsGzip(own)
}
