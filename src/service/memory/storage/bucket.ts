import { createHash } from 'node:crypto'
import { MAX_BODY_BYTES } from '../../../engine/core/limits'
import { Problem } from '../../../engine/core/problem'
import { type Lease, PARSED, type Pool } from '../../../http/capacity'

/** The part of R2 that memory uses. */
export type Bucket = Pick<R2Bucket, 'get' | 'head' | 'put' | 'delete' | 'list'>

/** R2's limit for one list or delete. */
export const MAX_KEYS_PER_CALL = 1000

/**
 * R2's codes for an internal error, a service that is unavailable, and its rate limit of one
 * write a second to a key; and the two faults that any binding can have.
 */
const TRANSIENT_ERROR = /\b(10001|10043|10058)\b|Network connection lost|Unspecified error \(0\)/
const RETRY_DELAYS_MS = [50, 150, 300, 550, 1100, 1100, 1100, 2200]

/** The bucket as a request uses it: with retries, and waiting for room before a large read. */
export function openBucket(binding: Bucket, lease: Lease | undefined, pool: Pool = PARSED): Bucket {
  const bucket = withRetries(binding)
  let loadedBytes = 0
  const get = async (key: string, options?: R2GetOptions): Promise<R2Object | null> => {
    const object = await bucket.get(key, options)
    if (object && 'body' in object) {
      // No request keeps more than this in hand, however much it reads in turn.
      loadedBytes = Math.min(loadedBytes + object.size, MAX_BODY_BYTES)
      await lease?.require(pool, loadedBytes)
    }
    return object
  }
  return { ...bucket, get: get as Bucket['get'] }
}

/** Logs a fault of R2 or a Durable Object. The error's own text may hold a document's name. */
export function logStorageFault(store: string, error: unknown, willRetry: boolean): void {
  const cause = TRANSIENT_ERROR.exec(String(error))?.[0] ?? /\((\d+)\)$/.exec(String(error))?.[1]
  console.warn(JSON.stringify({ fault: store, cause: cause ?? 'unknown', retry: willRetry }))
}

/** The bucket, with R2's transient errors retried and any other turned into a problem. */
export function withRetries(bucket: Bucket): Bucket {
  const retrying = <Call extends (...args: never[]) => Promise<unknown>>(call: Call): Call =>
    (async (...args: never[]) => {
      for (let attempt = 0; ; attempt++) {
        try {
          return await call(...args)
        } catch (error) {
          const waitMs = TRANSIENT_ERROR.test(String(error)) ? RETRY_DELAYS_MS[attempt] : undefined
          logStorageFault('r2', error, waitMs !== undefined)
          if (waitMs === undefined) {
            throw storageFailed()
          }
          await new Promise((resume) => setTimeout(resume, waitMs))
        }
      }
    }) as Call
  return {
    get: retrying(bucket.get.bind(bucket)),
    head: retrying(bucket.head.bind(bucket)),
    put: retrying(bucket.put.bind(bucket)),
    delete: retrying(bucket.delete.bind(bucket)),
    list: retrying(bucket.list.bind(bucket)),
  }
}

/** The error for an R2 call whose outcome is unknown. */
export const storageFailed = (): Problem =>
  new Problem(
    'storage-failed',
    'Storage did not answer. If this was a write, it may or may not have landed.',
  )

/** R2's etag for this body. */
export function md5(body: string | Uint8Array): string {
  return createHash('md5').update(body).digest('hex')
}

/** The condition that an object is still the one that was read, or is still absent. */
export function unchangedSince(etag: string | null): R2Conditional {
  return etag === null ? { etagDoesNotMatch: '*' } : { etagMatches: etag }
}

/**
 * Puts the text if the object still has this etag (null: is still absent). True if it was stored.
 */
export async function compareAndSwap(
  bucket: Bucket,
  key: string,
  text: string,
  etag: string | null,
): Promise<boolean> {
  // R2 returns null for a lost race, but also for the retry of a put that had succeeded.
  const object =
    (await bucket.put(key, text, { onlyIf: unchangedSince(etag) })) ?? (await bucket.head(key))
  return object?.etag === md5(text)
}

/** Every object under a prefix, in order. One call may return fewer than were asked for. */
export async function* listAll(
  bucket: Bucket,
  prefix: string,
  startAfter?: string,
  pageSize = MAX_KEYS_PER_CALL,
): AsyncGenerator<R2Object> {
  let from: R2ListOptions = { startAfter }
  for (;;) {
    const page = await bucket.list({
      prefix,
      limit: Math.min(pageSize, MAX_KEYS_PER_CALL),
      include: ['customMetadata'],
      ...from,
    } as R2ListOptions)
    yield* page.objects
    if (!page.truncated) {
      return
    }
    from = { cursor: page.cursor }
  }
}

/** Each distinct start of a key, up to and with the first delimiter after the prefix, in order. */
export async function* listFolders(
  bucket: Bucket,
  { startAfter, ...options }: { prefix: string; delimiter: string; startAfter?: string },
): AsyncGenerator<string> {
  let from: R2ListOptions = { startAfter }
  for (;;) {
    const page = await bucket.list({ ...options, ...from })
    yield* page.delimitedPrefixes
    if (!page.truncated) {
      return
    }
    from = { cursor: page.cursor }
  }
}
