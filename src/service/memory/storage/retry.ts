import { Problem } from '../../../engine/core/problem'

/**
 * R2's codes for an internal error, a service that is unavailable, and its rate limit of one
 * write a second to a key; and the two faults that any binding can have.
 */
const TRANSIENT_ERROR = /\b(10001|10043|10058)\b|Network connection lost|Unspecified error \(0\)/

/** How the calls to one store are retried. */
export interface RetryPolicy {
  /** Its name in the log. */
  store: string
  delaysMs: number[]
  mayRetry(error: unknown): boolean
  /** What is thrown in the end, in place of the store's own error. */
  failure(): Problem
}

/** The error for an R2 call whose outcome is unknown. */
export const storageFailed = (): Problem =>
  new Problem(
    'storage-failed',
    'Storage did not answer. If this was a write, it may or may not have landed.',
  )

export const R2_RETRIES: RetryPolicy = {
  store: 'r2',
  delaysMs: [50, 150, 300, 550, 1100, 1100, 1100, 2200],
  mayRetry: (error) => TRANSIENT_ERROR.test(String(error)),
  failure: storageFailed,
}

/** Whether Cloudflare says that a failed call to a Durable Object may be made again. */
export function isRetryable(error: unknown): boolean {
  const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean }
  return Boolean(retryable && !overloaded)
}

/** Makes a call until it succeeds or the policy gives up. Each fault is logged. */
export async function retried<Result>(
  { store, delaysMs, mayRetry, failure }: RetryPolicy,
  call: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await call()
    } catch (error) {
      const waitMs = mayRetry(error) ? delaysMs[attempt] : undefined
      logFault(store, error, waitMs !== undefined)
      if (waitMs === undefined) {
        throw failure()
      }
      await new Promise((resume) => setTimeout(resume, waitMs))
    }
  }
}

/** The error's own text is not logged, since it may hold a document's name. */
function logFault(store: string, error: unknown, willRetry: boolean): void {
  const cause = TRANSIENT_ERROR.exec(String(error))?.[0] ?? /\((\d+)\)$/.exec(String(error))?.[1]
  console.warn(JSON.stringify({ fault: store, cause: cause ?? 'unknown', retry: willRetry }))
}
