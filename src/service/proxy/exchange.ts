import type { Upstream } from '../settings/upstreams'
import type { StashStore } from '../stash/stash'
import type { RequestUsage } from '../usage/request-usage'

/** One request on its way through the proxy. */
export interface Exchange {
  request: Request
  upstream: Upstream
  /** What follows the upstream's name, as it was sent. */
  path: string
  usage: RequestUsage
  stash: StashStore
}
