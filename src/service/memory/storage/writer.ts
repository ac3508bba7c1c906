import { MAX_BODY_BYTES } from '../../../engine/core/limits'
import { Problem } from '../../../engine/core/problem'
import type { Write } from '../change'
import { asProblem, Batch, type Written } from './batch'
import { type Bucket, storageFailed, withRetries } from './bucket'
import { commit, eraseHistory } from './commit'
import type { Address } from './names'

const MAX_BATCH_WRITES = 100
const MAX_WAITING_LENGTH = 6 * MAX_BODY_BYTES
const MAX_RACES = 5

interface Waiting {
  write: Write
  settle(result: Written | Problem): void
}

/** Orders one document's writes, and commits together those that are waiting: R2 takes one write a second to a key. */
export class Writer {
  private readonly bucket: Bucket
  private readonly waiting: Waiting[] = []
  private isWorking = false

  constructor(
    bucket: Bucket,
    private readonly address: Address,
  ) {
    this.bucket = withRetries(bucket)
  }

  /** Resolves only once the write is in R2. */
  submit(write: Write): Promise<Written> {
    return new Promise((resolve, reject) => {
      const lengthOf = ({ change }: Write): number =>
        change.kind === 'put'
          ? change.text.length
          : change.kind === 'delete'
            ? 0
            : change.json.length
      if (
        this.waiting.reduce((sum, other) => sum + lengthOf(other.write), lengthOf(write)) >
        MAX_WAITING_LENGTH
      ) {
        throw new Problem(
          'busy',
          'Too many large writes are waiting for this document. This one was not made.',
        )
      }
      this.waiting.push({
        write,
        settle: (result) => (result instanceof Problem ? reject(result) : resolve(result)),
      })
      if (!this.isWorking) {
        void this.work()
      }
    })
  }

  private async work(): Promise<void> {
    this.isWorking = true
    while (this.waiting.length > 0) {
      // A delete lands in another way than a put, so it goes alone.
      const firstDelete = this.waiting.findIndex(({ write }) => write.change.kind === 'delete')
      const writes = this.waiting
        .slice(
          0,
          Math.min(firstDelete < 0 ? MAX_BATCH_WRITES : Math.max(firstDelete, 1), MAX_BATCH_WRITES),
        )
        .map(({ write }) => write)
      const results = await this.land(writes).catch((error) =>
        writes.map(() => (error instanceof Problem ? error : storageFailed())),
      )
      for (const result of results) {
        this.waiting.shift()!.settle(result)
      }
    }
    this.isWorking = false
  }

  /** The results of the first writes, as many as one batch holds. */
  private async land(writes: Write[]): Promise<(Written | Problem)[]> {
    for (let race = 0; race < MAX_RACES; race++) {
      const batch = await Batch.open(this.bucket, this.address, writes)
      const results: (Written | Problem)[] = []
      for (const write of writes) {
        if (batch.isFull) {
          break
        }
        try {
          results.push(batch.apply(write))
        } catch (error) {
          results.push(asProblem(error))
        }
      }
      if (!(await commit(this.bucket, batch))) {
        continue
      }
      const { change } = writes[0]!
      const [first] = results
      // A purge sent again finishes its work, and touches no revision made since.
      if (change.kind === 'delete' && change.purge && first && !(first instanceof Problem)) {
        await eraseHistory(
          this.bucket,
          this.address,
          first.revision,
          first.revision >= batch.known.state.reserved,
        )
      }
      return results
    }
    throw new Problem(
      'busy',
      'Something else keeps changing this document in the bucket. This write was not made.',
    )
  }
}
