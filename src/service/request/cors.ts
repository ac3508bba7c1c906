import type { MiddlewareHandler } from 'hono'
import { cors } from 'hono/cors'
import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { ANSWER_HEADERS } from '../../http/savings'
import { settingsOf } from './access'
import type { AppContext, AppEnv } from './context'

const LISTED_ORIGINS_ONLY = /^\/(proxy|v1\/(memory|stash)|mcp)(\/|$)/
const PREFLIGHT_CACHE_SECONDS = 24 * 60 * 60

const corsOptions = {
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
  maxAge: PREFLIGHT_CACHE_SECONDS,
}

const EXPOSED = corsOptions.exposeHeaders.join(',')

const anyOrigin = cors({ ...corsOptions, origin: '*' })
const listedOrigins = cors({
  ...corsOptions,
  origin: (origin, c) => (isListed(origin, settingsOf(c.env).corsOrigins) ? origin : null),
})

/** Any page may call the stateless routes. The others are for the origins in CORS_ORIGINS. */
export const corsByRoute: MiddlewareHandler<AppEnv> = (c, next) => {
  // An OPTIONS that is no preflight is a request like any other, which the proxy must send on.
  if (c.req.method === 'OPTIONS' && !c.req.header('origin')) {
    return next()
  }
  if (LISTED_ORIGINS_ONLY.test(c.req.path)) {
    return listedOrigins(c, next)
  }
  return c.req.method === 'OPTIONS' ? anyOrigin(c, next) : openToAll(c, next)
}

/** Hono's helper sets its headers first, which makes it build every response twice. */
const openToAll: MiddlewareHandler<AppEnv> = async (c, next) => {
  await next()
  c.res.headers.set('Access-Control-Allow-Origin', '*')
  c.res.headers.set('Access-Control-Expose-Headers', EXPOSED)
}

/** Refuses a page on another origin, unless CORS_ORIGINS lists it. */
export function assertAllowedOrigin(c: AppContext): void {
  const origin = c.req.header('origin')
  const isOwn = origin === new URL(c.req.url).origin
  if (origin && !isOwn && !isListed(origin, c.var.settings.corsOrigins)) {
    throw new Problem('forbidden', `The origin ${quoted(origin)} may not call this.`, {
      hint: 'Add it to CORS_ORIGINS.',
    })
  }
}

function isListed(origin: string, corsOrigins: string[]): boolean {
  return corsOrigins.includes(origin) || corsOrigins.includes('*')
}
