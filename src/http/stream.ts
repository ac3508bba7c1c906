import { KIB } from '../engine/core/limits'

/** As much of a stream as could be read. */
export interface PartialRead {
  chunks: Uint8Array[]
  /**
   * Why reading stopped: the stream ended (`whole`), passed the size limit (`more`), passed the
   * time limit (`slow`), found no memory free (`busy`) or failed (`broken`).
   */
  state: 'whole' | 'more' | 'slow' | 'busy' | 'broken'
  /** The whole stream again, from its first byte. */
  replay(): ReadableStream<Uint8Array>
}

const DISCARD_MS = 500
const WRITE_BYTES = 256 * KIB

/** Reads a stream within limits of size, time and memory, and leaves the rest unread. */
export async function readUpTo(
  stream: ReadableStream<Uint8Array> | null,
  maxBytes: number,
  { waitMs, makeRoom }: { waitMs?: number; makeRoom?: (bytes: number) => Promise<boolean> },
): Promise<PartialRead> {
  const chunks: Uint8Array[] = []
  const reader = (stream ?? new Blob([]).stream()).getReader()
  // A read that outlasts the deadline still takes a chunk, which the replay must not lose.
  let pending: ReturnType<typeof reader.read> | undefined
  let isLate = false
  let timer: ReturnType<typeof setTimeout> | undefined

  const fill = async (): Promise<PartialRead['state']> => {
    let size = 0
    while (size <= maxBytes) {
      if (makeRoom && !(await makeRoom(size))) {
        return 'busy'
      }
      if (isLate) {
        return 'slow'
      }
      pending = reader.read()
      const { done, value } = await pending
      if (isLate) {
        return 'slow'
      }
      pending = undefined
      if (done) {
        return 'whole'
      }
      chunks.push(value)
      size += value.length
    }
    return 'more'
  }
  const deadline = new Promise<'slow'>((resolve) => {
    if (waitMs === undefined) {
      return
    }
    timer = setTimeout(() => {
      isLate = true
      resolve('slow')
    }, waitMs)
  })
  const state = await Promise.race([fill().catch(() => 'broken' as const), deadline])
  if (timer !== undefined) {
    clearTimeout(timer)
  }

  const replay = (): ReadableStream<Uint8Array> =>
    new ReadableStream({
      async pull(controller) {
        const buffered = chunks.shift()
        if (buffered) {
          return controller.enqueue(buffered)
        }
        const { done, value } = await (pending ?? reader.read())
        pending = undefined
        if (done) {
          controller.close()
        } else {
          controller.enqueue(value)
        }
      },
      cancel: (reason) => reader.cancel(reason),
    })
  return { chunks, state, replay }
}

/**
 * Reads and drops a request's body. workerd resets a connection whose request was not read to its
 * end, and the client may then never see the refusal.
 */
export async function discard(stream: ReadableStream | null): Promise<void> {
  if (!stream || stream.locked) {
    return
  }
  const reader = stream.getReader()
  const giveUp = setTimeout(() => reader.cancel().catch(() => {}), DISCARD_MS)
  try {
    while (!(await reader.read()).done) {}
  } catch {
    // The client is gone, so there is nobody left to reset.
  } finally {
    clearTimeout(giveUp)
  }
}

/** Joins chunks, without copying when there is only one. */
export function concat(chunks: Uint8Array[]): Uint8Array {
  const [first] = chunks
  return first && chunks.length === 1 ? first : Buffer.concat(chunks)
}

/**
 * A stream of the pieces that declares its length, and makes no joined copy of them.
 * `onSent` is called once they have been read, and are no longer held.
 */
export function streamOf(pieces: Uint8Array[], onSent?: () => void): ReadableStream {
  const { readable, writable } = new FixedLengthStream(
    pieces.reduce((sum, piece) => sum + piece.length, 0),
  )
  // The reader may stop early, as an upstream does that answers before it has read everything.
  writeAll(writable.getWriter(), pieces)
    .catch(() => {})
    .finally(onSent)
  return readable
}

async function writeAll(writer: WritableStreamDefaultWriter, pieces: Uint8Array[]): Promise<void> {
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += WRITE_BYTES) {
      await writer.write(piece.subarray(at, at + WRITE_BYTES))
    }
  }
  await writer.close()
}
