import { routePath } from 'hono/route'
import type { AppContext } from './context'

/** Logs one line. It names the route's pattern, never the path, query or body: users' data. */
export function logRequest(c: AppContext): void {
  const numberIn = (header: string): number | undefined =>
    c.res.headers.has(header) ? Number(c.res.headers.get(header)) : undefined
  const upstream = c.req.param('upstream')
  const line = {
    method: c.req.method,
    route: routePath(c, -1),
    upstream: upstream && c.var.settings?.upstreams.has(upstream) ? upstream : undefined,
    status: c.res.status,
    key: c.var.key?.name ?? null,
    tokens: numberIn('x-tokens'),
    saved: numberIn('x-tokens-saved'),
  }
  console.log(JSON.stringify(line))
}
