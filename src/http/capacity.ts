// Requests share an isolate's 128 MB, so large ones take turns.

import type { MiddlewareHandler } from 'hono'
import { KIB, MAX_BODY_BYTES, MIB } from '../engine/core/limits'
import { Problem } from '../engine/core/problem'

/** So few bytes never wait, and are not counted. */
export const SMALL_BYTES = 128 * KIB
const POLL_MS = 20
const WAIT_MS = 10_000
/** A last resort: the runtime may cancel a request without running any of its code. */
const LEASE_MS = 60_000
/** A pool counts as contended for this long after someone last found it full. */
const CONTENDED_MS = 1000

/** An amount of memory, shared out by size. */
export class Pool {
  /** Oldest first. */
  private readonly shares = new Map<Lease, { bytes: number; expiresAt: number }>()
  private fullAt = 0

  /** The oldest share counts for at most `oldestCountsFor` against the others. */
  constructor(
    private readonly capacity: number,
    private readonly oldestCountsFor = capacity,
  ) {}

  /** Whether anyone is waiting for room. */
  get isContended(): boolean {
    return Date.now() - this.fullAt < CONTENDED_MS
  }

  /** Grows a lease's share to this size, if there is room. */
  tryTake(lease: Lease, bytes: number): boolean {
    if (bytes <= (this.shares.get(lease)?.bytes ?? SMALL_BYTES)) {
      return true
    }
    if (!this.hasRoom(lease, bytes)) {
      this.fullAt = Date.now()
      return false
    }
    this.shares.set(lease, { bytes, expiresAt: Date.now() + LEASE_MS })
    return true
  }

  /** Gives back what a lease holds beyond this size. */
  shrink(lease: Lease, bytes: number): void {
    const share = this.shares.get(lease)
    if (share) {
      share.bytes = Math.min(share.bytes, bytes)
    }
  }

  release(lease: Lease): void {
    this.shares.delete(lease)
  }

  private hasRoom(lease: Lease, bytes: number): boolean {
    for (const [other, share] of this.shares) {
      if (share.expiresAt < Date.now()) {
        this.shares.delete(other)
      }
    }
    // The oldest may always grow. Otherwise, half-read bodies could all wait for one another.
    const [oldest = lease] = this.shares.keys()
    if (oldest === lease) {
      return true
    }
    let total = bytes
    for (const [other, share] of this.shares) {
      if (other !== lease) {
        total += other === oldest ? Math.min(share.bytes, this.oldestCountsFor) : share.bytes
      }
    }
    return total <= this.capacity
  }
}

/**
 * Bytes that have arrived and are not being parsed. Each costs only its own size. One large upload
 * on a slow link may take minutes, so it leaves half of the room to others.
 */
export const RECEIVED = new Pool(16 * MIB, 8 * MIB)
/** Text that is being worked on, which grows many times over when it is parsed. */
export const PARSED = new Pool(1.5 * MAX_BODY_BYTES)
/**
 * Documents that are being written. A request keeps its share of PARSED while it waits for the
 * writer, which may be in the same isolate, so the writer cannot draw on that pool.
 */
export const WRITTEN = new Pool(1.5 * MAX_BODY_BYTES)

/** The shares of one request, or of one batch of writes. */
export class Lease {
  private waitedMs = 0
  private isEnded = false

  /** Waits until the lease holds this many bytes of the pool. False if they did not come free. */
  async take(pool: Pool, bytes: number): Promise<boolean> {
    // It polls, because one request may not settle another's promise.
    while (this.isEnded || !pool.tryTake(this, bytes)) {
      if (this.isEnded || this.waitedMs >= WAIT_MS) {
        return false
      }
      await new Promise((resume) => setTimeout(resume, POLL_MS))
      this.waitedMs += POLL_MS
    }
    return true
  }

  /** As `take`, but refuses the request if there is no room. */
  async require(pool: Pool, bytes: number): Promise<void> {
    if (!(await this.take(pool, bytes))) {
      throw new Problem(
        'busy',
        'Other large requests are using the memory. This one was not begun.',
      )
    }
  }

  /** Gives all shares back. The lease can take new ones later. */
  release(): void {
    for (const pool of [RECEIVED, PARSED, WRITTEN]) {
      pool.release(this)
    }
  }

  /** Gives all shares back for good. */
  end(): void {
    this.isEnded = true
    this.release()
  }
}

const leases = new WeakMap<Request, Lease>()

/** Gives each request a lease, which takes no room until something large is read under it. */
export const withinCapacity: MiddlewareHandler = async (c, next) => {
  const lease = new Lease()
  leases.set(c.req.raw, lease)
  // When the caller hangs up, the runtime cancels the request and never runs the `finally`.
  c.req.raw.signal.addEventListener('abort', () => lease.end())
  await next().finally(() => lease.end())
}

/** The request's lease. There is none in a user's own app, which manages its own memory. */
export const leaseOf = (request: Request): Lease | undefined => leases.get(request)
