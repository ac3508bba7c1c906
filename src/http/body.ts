import { gunzipSync } from 'node:zlib'
import { describeSize, MAX_BODY_BYTES } from '../core/limits'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { decodeText } from '../formats/encoding'
import { type FormatName, formatLabelled } from '../formats/formats'

const DISCARD_MS = 500

export interface Body {
  text: string
  /** The format that Content-Type names, if it names one. */
  label: FormatName | undefined
  byteLength: number
}

export async function readBody(request: Request, maxBytes = MAX_BODY_BYTES): Promise<Body> {
  const contentType = request.headers.get('content-type')
  const bytes = await readBytes(request, maxBytes)
  return {
    text: decodeText(bytes, charsetOf(contentType)),
    label: formatLabelled(contentType),
    byteLength: bytes.length,
  }
}

/** The whole body, inflated, within the limit. */
export async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array> {
  if (Number(request.headers.get('content-length')) > maxBytes) throw bodyTooLarge(maxBytes)
  const { chunks, state } = await readUpTo(request.body, maxBytes)
  if (state === 'more') throw bodyTooLarge(maxBytes)
  if (state === 'broken') throw new Problem('unreadable-body', 'The body broke off before its end.')
  return inflate(concat(chunks), request.headers.get('content-encoding'), maxBytes)
}

export interface Start {
  chunks: Uint8Array[]
  state: 'whole' | 'more' | 'broken'
}

/** Reads until the stream ends or passes the limit, and leaves the rest unread. */
export async function readUpTo(stream: ReadableStream<Uint8Array> | null, maxBytes: number): Promise<Start> {
  const chunks: Uint8Array[] = []
  if (!stream) return { chunks, state: 'whole' }
  const reader = stream.getReader()
  try {
    for (let size = 0; size <= maxBytes; ) {
      const { done, value } = await reader.read()
      if (done) return { chunks, state: 'whole' }
      chunks.push(value)
      size += value.length
    }
    return { chunks, state: 'more' }
  } catch {
    return { chunks, state: 'broken' }
  } finally {
    reader.releaseLock()
  }
}

/** workerd resets a connection whose request was not read to its end, and the client may then never see the refusal. */
export async function discardBody({ body }: Request): Promise<void> {
  if (!body || body.locked) return
  const reader = body.getReader()
  const giveUp = setTimeout(() => reader.cancel().catch(() => {}), DISCARD_MS)
  try {
    while (!(await reader.read()).done);
  } catch {
    // The client is gone, so there is nobody left to reset.
  } finally {
    clearTimeout(giveUp)
  }
}

export function concat(chunks: Uint8Array[]): Uint8Array {
  return chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)
}

export function charsetOf(contentType: string | null): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType ?? '')?.[1]
}

function inflate(bytes: Uint8Array, contentEncoding: string | null, maxBytes: number): Uint8Array {
  const coding = contentEncoding?.trim().toLowerCase() || 'identity'
  if (!['identity', 'gzip', 'x-gzip'].includes(coding)) {
    throw new Problem('unreadable-body', `Content-Encoding ${quoted(coding)} is not supported.`)
  }
  // No text begins with gzip's magic number, so a .gz file needs no header.
  if (coding === 'identity' && !(bytes[0] === 0x1f && bytes[1] === 0x8b)) return bytes
  try {
    // DecompressionStream inflates far ahead of its reader; this stops at the limit.
    return gunzipSync(bytes, { maxOutputLength: maxBytes })
  } catch (error) {
    if (error instanceof RangeError) throw bodyTooLarge(maxBytes)
    throw new Problem('unreadable-body', 'The body is not whole, valid gzip.')
  }
}

function bodyTooLarge(maxBytes: number): Problem {
  return new Problem('too-large', `The body is larger than the limit of ${describeSize(maxBytes)}.`)
}
