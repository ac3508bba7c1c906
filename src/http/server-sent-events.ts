import { createParser } from 'eventsource-parser'
import { MAX_OUTPUT_BYTES } from '../engine/core/limits'

const EVENT_END = /\r\n\r\n|\n\r?\n|\r\r/g
/** The longest event end has four bytes, so a chunk can stop after at most three of them. */
const MAX_PARTIAL_END_BYTES = 3
const MAX_EVENT_BYTES = MAX_OUTPUT_BYTES / 2
const LINE_END = /\r\n|\r|\n/
const DATA_LINE = /^data(:|$)/

/** Returns an event's new data, or undefined to leave the event alone. */
type RewriteData = (data: Uint8Array) => string | undefined

/**
 * Rewrites the data of server-sent events as each one ends. An event that `rewrite` leaves alone,
 * or that is too large to buffer, goes on byte for byte.
 */
export function rewritingEvents(rewrite: RewriteData): TransformStream<Uint8Array, Uint8Array> {
  /** The start of the event that has not ended yet. */
  let buffered: Uint8Array[] = []
  let eventBytes = 0
  /** That event's last bytes, since its end may be split across chunks. */
  let tail = ''

  const isTooLarge = (): boolean => eventBytes > MAX_EVENT_BYTES

  function finishEvent(lastPiece: Uint8Array): Uint8Array {
    const event = Buffer.concat([...buffered, lastPiece])
    const output = isTooLarge() ? event : rewriteEvent(event, rewrite)
    buffered = []
    eventBytes = 0
    return output
  }

  function sendBuffered(stream: TransformStreamDefaultController<Uint8Array>): void {
    for (const piece of buffered) {
      stream.enqueue(piece)
    }
    buffered = []
  }

  return new TransformStream({
    transform(chunk, stream) {
      // Latin-1 has one character for each byte, so a place in the text is a place in the bytes.
      const chunkText = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString('latin1')
      const text = tail + chunkText
      let eventStart = 0
      for (const match of text.matchAll(EVENT_END)) {
        const eventEnd = match.index + match[0].length - tail.length
        stream.enqueue(finishEvent(chunk.subarray(eventStart, eventEnd)))
        eventStart = eventEnd
      }

      const unfinished = eventStart > 0 ? chunkText.slice(eventStart) : text
      tail = unfinished.slice(-MAX_PARTIAL_END_BYTES)
      buffered.push(chunk.subarray(eventStart))
      eventBytes += chunk.length - eventStart
      if (isTooLarge()) {
        sendBuffered(stream)
      }
    },
    flush: sendBuffered,
  })
}

function rewriteEvent(event: Buffer, rewrite: RewriteData): Uint8Array {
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
  const otherLines = text.split(LINE_END).filter((line) => line !== '' && !DATA_LINE.test(line))
  return Buffer.concat([
    Buffer.from(otherLines.map((line) => `${line}\n`).join(''), 'latin1'),
    Buffer.from(`data: ${data.replaceAll('\n', '\ndata: ')}\n\n`),
  ])
}
