import { Problem } from '../../engine/core/problem'
import type { AppContext } from '../request/context'
import type { Route } from '../request/route'

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** The playground and the reference page. The Worker serves them so that it can check Host. */
export const pagesRoute: Route = (app) => {
  app.on('GET', ['/', '/docs', '/assets/*'], async (c: AppContext) => {
    const asset = await c.env.ASSETS.fetch(c.req.raw)
    if (asset.status === 404) {
      throw new Problem('no-such-route', 'There is no such file.')
    }
    const page = new Response(asset.body, asset)
    page.headers.set('Content-Security-Policy', CONTENT_SECURITY_POLICY)
    return page
  })
}
