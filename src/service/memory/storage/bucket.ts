import { createHash } from 'node:crypto'
import { Problem } from '../../../engine/core/problem'

/** The part of R2 that memory uses. */
export type Bucket = Pick<R2Bucket, 'get' | 'head' | 'put' | 'delete' | 'list'>

/** R2's limit for one list or delete. */
export const MAX_KEYS_PER_CALL = 1000

/**
 * R2's codes for an internal error, a service that is unavailable, and a second write to one key
 * within a second.
 */
const TRANSIENT_ERROR = /\b(10001|10043|10058)\b/
const RETRY_DELAYS_MS = [50, 150, 300, 550, 1100, 1100, 1100, 2200]

/** The bucket, with R2's transient errors retried and any other turned into a problem. */
export function withRetries(bucket: Bucket): Bucket {
  const retrying = <Call extends (...args: never[]) => Promise<unknown>>(call: Call): Call =>
    (async (...args: never[]) => {
      for (let attempt = 0; ; attempt++) {
        try {
          return await call(...args)
        } catch (error) {
          const waitMs = TRANSIENT_ERROR.test(String(error)) ? RETRY_DELAYS_MS[attempt] : undefined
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
