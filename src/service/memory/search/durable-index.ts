import { DurableObject } from 'cloudflare:workers'
import { Lease } from '../../../http/capacity'
import { openBucket } from '../storage/bucket'
import { Indexer } from './indexer'
import type { IndexAnswer, IndexStub, SearchQuery } from './search'
import { IndexStore } from './store'

/** Far longer than a commit takes with all its retries. */
const COMMIT_WINDOW_MS = 5 * 60_000

/** One for each space. It holds nothing that it cannot read again from R2. */
export class SearchIndex extends DurableObject<{ MEMORY: R2Bucket }> implements IndexStub {
  private readonly store = new IndexStore(this.ctx.storage)
  private indexer: Indexer | undefined
  private lastTurn: Promise<unknown> = Promise.resolve()

  /** Only notes the name, so that a write never waits for its text to be indexed. */
  async announce(doc: string, version: string | null): Promise<void> {
    this.store.markChanging(doc, version, Date.now() + COMMIT_WINDOW_MS)
  }

  /** Waits its turn, since a search under way may have read the purged text. */
  forget(doc: string): Promise<void> {
    return this.inTurn(async () => {
      this.store.remove(doc)
      // The name may have been used again since the delete that a retried purge repeats.
      this.store.markStale(doc)
    })
  }

  search(space: string, { question, prefix, limit }: SearchQuery): Promise<IndexAnswer> {
    return this.inTurn(async () => {
      this.indexer ??= new Indexer(this.store, space)
      const lease = new Lease()
      try {
        const isComplete = await this.indexer.step(openBucket(this.env.MEMORY, lease), prefix)
        const hits = this.store.hits(question, prefix, limit)
        return { hits, isComplete, unreadable: this.store.unreadable(prefix) }
      } finally {
        lease.end()
      }
    })
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(work)
    this.lastTurn = turn.catch(() => undefined)
    return turn
  }
}
