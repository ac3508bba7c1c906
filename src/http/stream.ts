export interface Start {
  chunks: Uint8Array[]
  state: 'whole' | 'more' | 'slow' | 'busy' | 'broken'
  /** The whole stream again, from its first byte. */
  replay(): ReadableStream<Uint8Array>
}

const DISCARD_MS = 500

/** Reads until the stream ends, passes the limit, takes too long or finds no room, and leaves the rest unread. */
export async function readUpTo(
  stream: ReadableStream<Uint8Array> | null,
  maxBytes: number,
  { waitMs, makeRoom }: { waitMs?: number; makeRoom?: (bytes: number) => Promise<boolean> },
): Promise<Start> {
  const chunks: Uint8Array[] = []
  const reader = (stream ?? new Blob([]).stream()).getReader()
  let pending: ReturnType<typeof reader.read> | undefined
  let isLate = false
  let timer: ReturnType<typeof setTimeout> | undefined

  const fill = async (): Promise<Start['state']> => {
    for (let size = 0; size <= maxBytes; ) {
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
  const late = new Promise<'slow'>((resolve) => {
    if (waitMs === undefined) {
      return
    }
    timer = setTimeout(() => {
      isLate = true
      resolve('slow')
    }, waitMs)
  })
  const state = await Promise.race([fill().catch(() => 'broken' as const), late])
  if (timer !== undefined) {
    clearTimeout(timer)
  }

  const replay = (): ReadableStream<Uint8Array> =>
    new ReadableStream({
      async pull(controller) {
        const held = chunks.shift()
        if (held) {
          return controller.enqueue(held)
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

/** workerd resets a connection whose request was not read to its end, and the client may then never see the refusal. */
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

export function concat(chunks: Uint8Array[]): Uint8Array {
  return chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)
}

/** With its length declared, and without a second copy of a large request. */
export function streamOf(pieces: Uint8Array[]): ReadableStream {
  const { readable, writable } = new FixedLengthStream(
    pieces.reduce((sum, piece) => sum + piece.length, 0),
  )
  const writer = writable.getWriter()
  const writeAll = async (): Promise<void> => {
    for (const piece of pieces) {
      for (let at = 0; at < piece.length; at += 1 << 18) {
        await writer.write(piece.subarray(at, at + (1 << 18)))
      }
    }
    await writer.close()
  }
  // The reader may stop early, as an upstream does that answers before it has read everything.
  writeAll().catch(() => {})
  return readable
}
