import { createParser } from 'eventsource-parser'
import { MAX_OUTPUT_BYTES } from '../engine/core/limits'

const EVENT_END = /\r\n\r\n|\n\r?\n|\r\r/g

/**
 * Rewrites the data of server-sent events as each one ends. An event that `rewrite` leaves alone, or that is too
 * large to hold, goes on byte for byte.
 */
export function rewritingEvents(
  rewrite: (data: Uint8Array) => string | undefined,
): TransformStream<Uint8Array, Uint8Array> {
  let held: Uint8Array[] = []
  let heldBytes = 0
  let isPassing = false
  /** The last bytes seen, since an event's end may be split across chunks. */
  let tail = ''

  return new TransformStream({
    transform(chunk, stream) {
      const text =
        tail + Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('latin1')
      let from = 0
      for (const { 0: ending, index } of text.matchAll(EVENT_END)) {
        const to = index + ending.length - tail.length
        const event = Buffer.concat([...held, chunk.subarray(from, to)])
        stream.enqueue(isPassing ? event : rewriteEvent(event, rewrite))
        ;[held, heldBytes, isPassing, from] = [[], 0, false, to]
      }
      tail = text.slice(from > 0 ? from + tail.length : 0).slice(-3)
      held.push(chunk.subarray(from))
      heldBytes += chunk.length - from
      isPassing ||= heldBytes > MAX_OUTPUT_BYTES / 2
      if (isPassing) {
        for (const piece of held.splice(0)) {
          stream.enqueue(piece)
        }
      }
    },
    flush(stream) {
      for (const piece of held) {
        stream.enqueue(piece)
      }
    },
  })
}

function rewriteEvent(
  event: Buffer,
  rewrite: (data: Uint8Array) => string | undefined,
): Uint8Array {
  // As Latin-1, the text keeps every byte, valid UTF-8 or not.
  const text = event.toString('latin1')
  let data: string | undefined
  createParser({
    onEvent: (parsed) => {
      data = rewrite(Buffer.from(parsed.data, 'latin1'))
    },
  }).feed(`${text}\n`)
  if (data === undefined) {
    return event
  }
  const others = text.split(/\r\n|\r|\n/).filter((line) => line !== '' && !/^data(:|$)/.test(line))
  return Buffer.concat([
    Buffer.from(others.map((line) => `${line}\n`).join(''), 'latin1'),
    Buffer.from(`data: ${data.replaceAll('\n', '\ndata: ')}\n\n`),
  ])
}
