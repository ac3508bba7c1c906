import { describeSize, KIB } from '../engine/core/limits'
import { Problem } from '../engine/core/problem'
import { leaseOf, RECEIVED, SMALL_BYTES } from './capacity'
import { concat } from './stream'

/** An upload has stalled when it takes too long to send this much. */
const BLOCK_BYTES = 64 * KIB
const STALLED_MS = 30_000
/** A stalled upload is ended sooner if it holds room that another request is waiting for. */
const STALLED_WHEN_CONTENDED_MS = 2000
const CHECK_MS = 500

/**
 * Reads a request's body as it was sent, taking room only for the bytes that have arrived.
 * Undefined if it is longer than `limit`.
 */
export async function receive(request: Request, limit: number): Promise<Uint8Array | undefined> {
  const declared = Number(request.headers.get('content-length'))
  if (declared > limit) {
    return undefined
  }
  const upload = new StallWatch()
  try {
    const isSmall = declared > 0 && declared <= SMALL_BYTES
    const bytes = isSmall
      ? new Uint8Array(await upload.unlessStalled(request.arrayBuffer()))
      : await receiveBlocks(request, limit, upload)
    // In a user's own app, other middleware may have left Content-Length stale.
    return bytes && bytes.length <= limit ? bytes : undefined
  } catch (error) {
    throw error instanceof Problem
      ? error
      : new Problem('unreadable-body', 'The body broke off before its end.')
  } finally {
    upload.stop()
  }
}

async function receiveBlocks(
  request: Request,
  limit: number,
  upload: StallWatch,
): Promise<Uint8Array | undefined> {
  if (!request.body) {
    return new Uint8Array()
  }
  const reader = blockReader(request.body)
  const blocks: Uint8Array[] = []
  try {
    while (upload.received <= limit) {
      const { done, value } = await upload.unlessStalled(reader.read())
      if (done) {
        return concat(blocks)
      }
      blocks.push(value)
      upload.received += value.length
      await leaseOf(request)?.require(RECEIVED, upload.received)
    }
    return undefined
  } finally {
    if (upload.hasStalled) {
      reader.cancel().catch(() => {})
    } else {
      // What is left unread can then be discarded, so that the client sees the refusal.
      reader.releaseLock()
    }
  }
}

interface BlockReader {
  read(): Promise<ReadableStreamReadResult<Uint8Array>>
  cancel(): Promise<void>
  releaseLock(): void
}

/** workerd's default reader gives 4 KiB at a time, which is slow. It can also read whole blocks. */
function blockReader(body: ReadableStream): BlockReader {
  try {
    const reader = body.getReader({ mode: 'byob' })
    if ('readAtLeast' in reader) {
      return {
        read: () => reader.readAtLeast(BLOCK_BYTES, new Uint8Array(BLOCK_BYTES)),
        cancel: () => reader.cancel(),
        releaseLock: () => reader.releaseLock(),
      }
    }
    ;(reader as BlockReader).releaseLock()
  } catch {
    // It is not a stream of bytes, so only the default reader works.
  }
  return body.getReader()
}

/**
 * Ends a read that takes too long. It counts ticks, so that time lost to other work is not held
 * against the client.
 */
class StallWatch {
  received = 0
  hasStalled = false
  private waitedMs = 0
  private failRead: ((problem: Problem) => void) | undefined
  private readonly timer = setInterval(() => this.check(), CHECK_MS)

  async unlessStalled<Result>(read: Promise<Result>): Promise<Result> {
    this.waitedMs = 0
    try {
      return await new Promise((resolve, reject) => {
        this.failRead = reject
        read.then(resolve, reject)
      })
    } finally {
      this.failRead = undefined
    }
  }

  stop(): void {
    clearInterval(this.timer)
  }

  private check(): void {
    this.waitedMs += CHECK_MS
    const blocksOthers = this.received > SMALL_BYTES && RECEIVED.isContended
    const limitMs = blocksOthers ? STALLED_WHEN_CONTENDED_MS : STALLED_MS
    if (this.failRead && this.waitedMs >= limitMs) {
      this.hasStalled = true
      const detail = `The upload stalled: the next ${describeSize(BLOCK_BYTES)} did not arrive within ${limitMs / 1000} s.`
      this.failRead(new Problem('upload-stalled', detail))
    }
  }
}
