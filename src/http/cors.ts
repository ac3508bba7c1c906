import type { MiddlewareHandler } from 'hono'
import { cors } from 'hono/cors'
import { settingsOf } from './access'
import type { AppEnv } from './context'
import { ANSWER_HEADERS } from './savings'

const GUARDED = /^\/(proxy|v1\/memory|mcp)(\/|$)/

const shared = {
  allowMethods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
  exposeHeaders: [
    ...Object.keys(ANSWER_HEADERS),
    'Retry-After',
    'ETag',
    'Link',
    'Location',
    'Proxy-Status',
    'X-Revision',
    'Mcp-Session-Id',
  ],
  maxAge: 86400,
}

const anyOrigin = cors({ ...shared, origin: '*' })
const listedOrigins = cors({
  ...shared,
  origin: (origin, c) => (isListed(origin, settingsOf(c.env).corsOrigins) ? origin : null),
})

/** The stateless routes hold nothing of anyone's, so any page may call them. */
export const corsByRoute: MiddlewareHandler<AppEnv> = (c, next) => {
  // An OPTIONS that is no preflight is a request like any other, which the proxy must send on.
  if (c.req.method === 'OPTIONS' && !c.req.header('origin')) return next()
  return (GUARDED.test(c.req.path) ? listedOrigins : anyOrigin)(c, next)
}

export function isListed(origin: string, corsOrigins: string[]): boolean {
  return corsOrigins.includes(origin) || corsOrigins.includes('*')
}
