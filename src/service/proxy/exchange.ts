import type { RequestLog } from '../request/log'
import type { Upstream } from '../settings/upstreams'
import type { StashStore } from '../stash/stash'

/** One request on its way through the proxy. */
export interface Exchange {
  request: Request
  upstream: Upstream
  /** What follows the upstream's name, as it was sent. */
  path: string
  log: RequestLog
  stash: StashStore
}
