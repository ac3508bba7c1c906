import * as z from 'zod'
import { Problem } from '../../../engine/core/problem'
import { whole } from '../../../engine/pipeline/options'
import { pageOptions } from '../documents'
import { isRetryable, type RetryPolicy, retried } from '../storage/retry'
import type { Hit } from './store'

const MAX_QUESTION_LENGTH = 500
const DEFAULT_HITS = 10
/** As many as one context can load. */
const MAX_HITS = 50
/** Each step is a request of its own to the index, with its own allowance of calls to R2. */
const MAX_STEPS = 20
const MAX_INDEXING_MS = 15_000

const INDEX_RETRIES: RetryPolicy = {
  store: 'search-index',
  delaysMs: [50, 200],
  mayRetry: isRetryable,
  failure: () =>
    new Problem('storage-failed', 'The search index did not answer.', { hint: 'Try again.' }),
}

/** The options of a search, for the route and the MCP tool. */
export const searchOptions = {
  q: z
    .string()
    .min(1)
    .max(MAX_QUESTION_LENGTH)
    .describe('Words or a question. No character is an operator.'),
  prefix: pageOptions.prefix,
  limit: whole(`The most hits to give. Default ${DEFAULT_HITS}.`, 1, MAX_HITS),
}

export interface SearchQuery {
  question: string
  prefix: string
  limit: number
}

export interface IndexAnswer {
  hits: Hit[]
  isComplete: boolean
  unreadable: string[]
}

/** A space's index, as the Worker and the writers call it. Every call is safe to repeat. */
export interface IndexStub {
  /** A commit is about to give the document this version, or with null to delete it. */
  announce(doc: string, version: string | null): Promise<void>
  forget(doc: string): Promise<void>
  /** Indexes for one step, and answers from what it then has. */
  search(space: string, query: SearchQuery): Promise<IndexAnswer>
}

/** `incomplete` and `unreadable` are there only when something was not searched. */
export type SearchReport = { hits: Hit[]; incomplete?: true; unreadable?: string[] }

/** The rows and sections of a space that best match a question. */
export async function searchSpace(
  indexes: DurableObjectNamespace,
  space: string,
  { q, prefix = '', limit = DEFAULT_HITS }: { q: string; prefix?: string; limit?: number },
): Promise<SearchReport> {
  const deadline = Date.now() + MAX_INDEXING_MS
  for (let step = 1; ; step++) {
    const { hits, isComplete, unreadable } = await callIndex(indexes, space, (index) =>
      index.search(space, { question: q, prefix, limit }),
    )
    if (isComplete || step === MAX_STEPS || Date.now() >= deadline) {
      return {
        hits,
        ...(!isComplete && { incomplete: true }),
        ...(unreadable.length > 0 && { unreadable }),
      }
    }
  }
}

/** Calls a space's index, and retries the faults that Cloudflare calls retryable. */
export function callIndex<Result>(
  indexes: DurableObjectNamespace,
  space: string,
  call: (index: IndexStub) => Promise<Result>,
): Promise<Result> {
  // A stub that has failed stays broken, so each try takes a new one.
  return retried(INDEX_RETRIES, () => call(indexes.getByName(space) as unknown as IndexStub))
}
