import type { MiddlewareHandler } from 'hono'
import { cors } from 'hono/cors'
import { ANSWER_HEADERS } from '../../http/savings'
import { settingsOf } from './access'
import type { AppEnv } from './context'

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

const EXPOSED = shared.exposeHeaders.join(',')

const anyOrigin = cors({ ...shared, origin: '*' })
const listedOrigins = cors({
  ...shared,
  origin: (origin, c) => (isListed(origin, settingsOf(c.env).corsOrigins) ? origin : null),
})

/** The stateless routes hold nothing of anyone's, so any page may call them. */
export const corsByRoute: MiddlewareHandler<AppEnv> = (c, next) => {
  // An OPTIONS that is no preflight is a request like any other, which the proxy must send on.
  if (c.req.method === 'OPTIONS' && !c.req.header('origin')) {
    return next()
  }
  if (GUARDED.test(c.req.path)) {
    return listedOrigins(c, next)
  }
  return c.req.method === 'OPTIONS' ? anyOrigin(c, next) : openToAll(c, next)
}

/** Hono's helper sets its headers first, which makes it build every answer twice. */
const openToAll: MiddlewareHandler<AppEnv> = async (c, next) => {
  await next()
  c.res.headers.set('Access-Control-Allow-Origin', '*')
  c.res.headers.set('Access-Control-Expose-Headers', EXPOSED)
}

export function isListed(origin: string, corsOrigins: string[]): boolean {
  return corsOrigins.includes(origin) || corsOrigins.includes('*')
}
