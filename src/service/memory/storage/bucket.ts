import { createHash } from 'node:crypto'
import { MAX_BODY_BYTES } from '../../../engine/core/limits'
import { type Lease, PARSED, type Pool } from '../../../http/capacity'
import { R2_RETRIES, retried } from './retry'

/** The part of R2 that memory uses. */
export type Bucket = Pick<R2Bucket, 'get' | 'head' | 'put' | 'delete' | 'list'>

/** R2's limit for one list or delete. */
export const MAX_KEYS_PER_CALL = 1000
/** A Worker may have six connections open at once. */
export const CONCURRENT_READS = 6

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

/** The bucket, with R2's transient errors retried and any other turned into a problem. */
export function withRetries(bucket: Bucket): Bucket {
  const retrying = <Call extends (...args: never[]) => Promise<unknown>>(call: Call): Call =>
    ((...args: never[]) => retried(R2_RETRIES, () => call(...args))) as Call
  return {
    get: retrying(bucket.get.bind(bucket)),
    head: retrying(bucket.head.bind(bucket)),
    put: retrying(bucket.put.bind(bucket)),
    delete: retrying(bucket.delete.bind(bucket)),
    list: retrying(bucket.list.bind(bucket)),
  }
}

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

/** Deletes any number of objects. */
export async function deleteAll(bucket: Bucket, keys: string[]): Promise<void> {
  for (let from = 0; from < keys.length; from += MAX_KEYS_PER_CALL) {
    await bucket.delete(keys.slice(from, from + MAX_KEYS_PER_CALL))
  }
}

/** As `Promise.all`, but a failure is thrown only once no call is left running. */
export async function settleAll<Result>(calls: Promise<Result>[]): Promise<Result[]> {
  return (await Promise.allSettled(calls)).map((settled) => {
    if (settled.status === 'rejected') {
      throw settled.reason
    }
    return settled.value
  })
}
