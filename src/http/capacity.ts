import type { MiddlewareHandler } from 'hono'
import { KIB, MAX_BODY_BYTES } from '../engine/core/limits'

/** One request's share of the isolate's memory. */
export interface Lease {
  /** Waits for room for this many bytes of body. False if it did not come free in time. */
  cover(bytes: number): Promise<boolean>
}

/**
 * The bytes of body that may be in memory at once. Requests share an isolate's 128 MB, and a body
 * grows many times over when it is parsed.
 */
const CAPACITY_BYTES = 1.5 * MAX_BODY_BYTES
/** A body up to this size never waits, and is not counted. */
const SMALL_BYTES = 128 * KIB
const POLL_MS = 20
const WAIT_MS = 10_000
/** A share expires, because a request that the runtime cancels never runs its `finally`. */
const LEASE_MS = 60_000

/** Oldest first. */
const shares = new Map<Lease, { bytes: number; expiresAt: number }>()
const leases = new WeakMap<Request, Lease>()

/** Gives each request a lease, which takes no room until a large body is read under it. */
export const withinCapacity: MiddlewareHandler = async (c, next) => {
  const lease = openLease()
  leases.set(c.req.raw, lease)
  await next().finally(() => shares.delete(lease))
}

/** The request's lease. There is none in a user's own app, which manages its own memory. */
export const leaseOf = (request: Request): Lease | undefined => leases.get(request)

function openLease(): Lease {
  let waitedMs = 0
  const lease: Lease = {
    async cover(bytes) {
      if (bytes <= (shares.get(lease)?.bytes ?? SMALL_BYTES)) {
        return true
      }
      // It polls, because one request may not settle another's promise.
      while (!hasRoom(lease, bytes)) {
        if (waitedMs >= WAIT_MS) {
          return false
        }
        await new Promise((resume) => setTimeout(resume, POLL_MS))
        waitedMs += POLL_MS
      }
      shares.set(lease, { bytes, expiresAt: Date.now() + LEASE_MS })
      return true
    },
  }
  return lease
}

function hasRoom(lease: Lease, bytes: number): boolean {
  let total = bytes
  for (const [other, share] of shares) {
    if (share.expiresAt < Date.now()) {
      shares.delete(other)
    } else if (other !== lease) {
      total += share.bytes
    }
  }
  // The oldest may always grow. Otherwise, half-read bodies could all wait for one another.
  const [oldest = lease] = shares.keys()
  return oldest === lease || total <= CAPACITY_BYTES
}
