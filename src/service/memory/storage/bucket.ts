import { createHash } from 'node:crypto'
import { Problem } from '../../../engine/core/problem'

export type Bucket = Pick<R2Bucket, 'get' | 'head' | 'put' | 'delete' | 'list'>

/** An internal error, a service that is unavailable, and a second write to one key within a second. */
const PASSING = /\b(10001|10043|10058)\b/
const WAITS_MS = [50, 150, 300, 550, 1100, 1100, 1100, 2200]

/** The bucket, with R2's passing errors retried and any other turned into a problem. */
export function withRetries(bucket: Bucket): Bucket {
  const retrying = <Call extends (...args: never[]) => Promise<unknown>>(call: Call): Call =>
    (async (...args: never[]) => {
      for (let attempt = 0; ; attempt++) {
        try {
          return await call(...args)
        } catch (error) {
          const waitMs = PASSING.test(String(error)) ? WAITS_MS[attempt] : undefined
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

/** Every object under a prefix, in order. One call may return fewer than were asked for. */
export async function* listAll(
  bucket: Bucket,
  prefix: string,
  startAfter?: string,
  pageSize = 1000,
): AsyncGenerator<R2Object> {
  let from: R2ListOptions = { startAfter }
  for (;;) {
    const page = await bucket.list({
      prefix,
      limit: Math.min(pageSize, 1000),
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
