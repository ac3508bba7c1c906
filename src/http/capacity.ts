import type { MiddlewareHandler } from 'hono'
import { KIB, MAX_BODY_BYTES, MAX_LLM_REQUEST_BYTES } from '../core/limits'
import { Problem } from '../core/problem'
import type { AppEnv } from './context'

/** Bodies that may be in hand at once. An isolate's 128 MB is shared, and a body grows many times over when it is read. */
const CAPACITY_BYTES = 1.5 * MAX_BODY_BYTES
const SMALL_BYTES = 128 * KIB
/** An LLM request is held for as long as the model takes, but only as bytes. */
const LLM_DISCOUNT = 6
const POLL_MS = 20
const WAIT_MS = 10_000
/** A request that the runtime cancels never runs its `finally`. */
const LEASE_MS = 60_000

const leases = new Set<{ bytes: number; until: number }>()

/** Makes a large request wait while others hold the memory, and refuses it if that takes too long. */
export const withinCapacity: MiddlewareHandler<AppEnv> = async (c, next) => {
  const { body, headers } = c.req.raw
  const declared = body ? Number(headers.get('content-length') ?? MAX_BODY_BYTES / 4) : 0
  // A body past every limit is refused unread, or streams through.
  if (declared <= SMALL_BYTES || declared > MAX_LLM_REQUEST_BYTES) return next()
  const release = await lease(c.req.path.startsWith('/proxy/') ? declared / LLM_DISCOUNT : declared)
  if (!release) throw new Problem('busy', 'Other large requests are using the memory. This one was not begun.')
  await next().finally(release)
}

/** Waits for room for a body of this size. Returns how to give the room back, or nothing if none came free. */
export async function lease(size: number): Promise<(() => void) | undefined> {
  const bytes = Math.min(size, CAPACITY_BYTES)
  // It polls, because one request may not settle another's promise.
  for (let waited = 0; size > SMALL_BYTES && held() + bytes > CAPACITY_BYTES; waited += POLL_MS) {
    if (waited >= WAIT_MS) return undefined
    await new Promise((resume) => setTimeout(resume, POLL_MS))
  }
  const taken = { bytes, until: Date.now() + LEASE_MS }
  leases.add(taken)
  return () => leases.delete(taken)
}

function held(): number {
  for (const taken of leases) if (taken.until < Date.now()) leases.delete(taken)
  return [...leases].reduce((sum, { bytes }) => sum + bytes, 0)
}
