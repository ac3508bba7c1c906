import type { Problem } from '../engine/core/problem'
import type { Rendered } from '../engine/pipeline/render'
import { acceptsCoding } from './negotiation'
import { renderedHeaders } from './savings'

const GZIP_FROM_LENGTH = 1400

export function respond(
  request: Request,
  rendered: Rendered,
  more: Record<string, string> = {},
  status = 200,
): Response {
  const headers: Record<string, string> = { ...renderedHeaders(rendered), Vary: 'Accept', ...more }
  if (rendered.text.length >= GZIP_FROM_LENGTH) {
    headers.Vary += ', Accept-Encoding'
  }
  if (shouldGzip(request, rendered)) {
    headers['Content-Encoding'] = 'gzip'
  }
  return new Response(rendered.text, { status, headers })
}

export function problemResponse(problem: Problem, more: Record<string, string> = {}): Response {
  const headers: Record<string, string> = { 'Content-Type': 'application/problem+json', ...more }
  if (problem.status === 401) {
    headers['WWW-Authenticate'] = 'Bearer realm="toon-edge"'
  }
  if (problem.code === 'busy' || problem.code === 'storage-failed') {
    headers['Retry-After'] = '1'
  }
  if (problem.code === 'rate-limited') {
    headers['Retry-After'] = '60'
  }
  // RFC 9209: this tells our 502 and 504 from an upstream's own.
  if (problem.code.startsWith('upstream-')) {
    headers['Proxy-Status'] = `toon-edge; error=${problem.facts.cause}`
  }
  if (problem.status === 406) {
    headers.Vary = 'Accept'
  }
  return new Response(JSON.stringify(problem), { status: problem.status, headers })
}

/** The edge does not compress TOON's media types; given `Content-Encoding: gzip` on a plain body, the runtime does. */
export function shouldGzip(request: Request, { format, text }: Rendered): boolean {
  return format === 'toon' && text.length >= GZIP_FROM_LENGTH && acceptsCoding(request, 'gzip')
}
