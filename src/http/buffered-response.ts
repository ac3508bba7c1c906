import { isUtf8 } from 'node:buffer'
import { brotliDecompressSync, inflateRawSync, unzipSync } from 'node:zlib'
import { MAX_BODY_BYTES } from '../engine/core/limits'
import { Problem } from '../engine/core/problem'
import { decodeText } from '../engine/formats/encoding'
import { charsetOf } from './body'
import { type Lease, PARSED, RECEIVED } from './capacity'
import { deleteHeaders } from './headers'
import { concat, readUpTo } from './stream'

/** A response that has been read, and can still be sent on unchanged. */
export interface BufferedResponse {
  /** Undefined if the response could not be read whole; `reason` then says why. */
  text: string | undefined
  reason: string
  /** The response as it came, under these headers. */
  restore(headers: Headers): Response
}

const SKIP_REASONS = { whole: '', more: 'too-large', slow: 'still-streaming', busy: 'busy' }

const GZIP_FIRST_BYTE = 0x1f
/** The low bits of a zlib header's first byte name its method, which is always deflate. */
const ZLIB_METHOD_MASK = 0x0f
const ZLIB_METHOD_DEFLATE = 8
const BROTLI_SAMPLE_BYTES = 64
/** UTF-16 and UTF-32 put a zero among this many bytes at the start of any JSON text. */
const WIDE_CHARSET_SAMPLE_BYTES = 4

/** Reads a response as text, within the limits of size, time and memory. */
export async function bufferResponse(
  response: Response,
  waitMs: number,
  lease: Lease | undefined,
): Promise<BufferedResponse> {
  const makeRoom = lease && ((size: number) => lease.take(RECEIVED, size))
  const { chunks, state, replay } = await readUpTo(response.body, MAX_BODY_BYTES, {
    waitMs,
    makeRoom,
  })
  if (state === 'broken') {
    throw new Problem('upstream-failed', 'The answer broke off before its end.', {
      cause: 'http_response_incomplete',
    })
  }
  const bytes = state === 'whole' ? concat(chunks) : undefined
  const coding = response.headers.get('content-encoding')?.trim().toLowerCase() ?? 'identity'
  // fetch inflates some codings and leaves their header, so only the bytes can tell.
  const isCompressed = coding !== 'identity' && !looksPlain(bytes ?? chunks[0], coding)

  const restore = (headers: Headers): Response => {
    if (coding !== 'identity' && !isCompressed) {
      deleteHeaders(headers, ['content-encoding', 'content-length'])
    }
    const { status, statusText } = response
    const body = bytes ?? withDeclaredLength(replay(), headers)
    return new Response(body, { status, statusText, headers, encodeBody: 'manual' })
  }
  if (!bytes) {
    return { text: undefined, reason: SKIP_REASONS[state], restore }
  }
  if (lease && !(await lease.take(PARSED, isCompressed ? MAX_BODY_BYTES : bytes.length))) {
    return { text: undefined, reason: SKIP_REASONS.busy, restore }
  }
  try {
    const plain = isCompressed ? inflate(bytes, coding) : bytes
    return { text: decodeJsonText(plain, response.headers), reason: '', restore }
  } catch (error) {
    const reason = error instanceof RangeError ? 'too-large' : 'bad-encoding'
    return { text: undefined, reason, restore }
  }
}

/** workerd ignores Content-Length on a stream of ours, and would end a broken one as if whole. */
export function withDeclaredLength(body: ReadableStream, headers: Headers): ReadableStream {
  const length = Number(headers.get('content-length'))
  const canDeclare = length > 0 && 'FixedLengthStream' in globalThis
  return canDeclare ? body.pipeThrough(new FixedLengthStream(length)) : body
}

/** Servers often label UTF-8 JSON with a default charset, which clients ignore, and so do we. */
function decodeJsonText(bytes: Uint8Array, headers: Headers): string {
  const looksUtf8 = isUtf8(bytes) && !bytes.subarray(0, WIDE_CHARSET_SAMPLE_BYTES).includes(0)
  return decodeText(bytes, looksUtf8 ? undefined : charsetOf(headers.get('content-type')))
}

function looksPlain(bytes: Uint8Array | undefined, coding: string): boolean {
  if (!bytes) {
    return true
  }
  if (coding.endsWith('gzip')) {
    return bytes[0] !== GZIP_FIRST_BYTE
  }
  if (coding !== 'br') {
    return false
  }
  // Brotli has no magic number, but its output soon has a byte that text would not.
  const sample = new TextDecoder().decode(bytes.subarray(0, BROTLI_SAMPLE_BYTES), { stream: true })
  return !/[\p{Cc}\uFFFD]/u.test(sample.replace(/\s/g, ''))
}

function inflate(bytes: Uint8Array, coding: string): Uint8Array {
  const limit = { maxOutputLength: MAX_BODY_BYTES }
  if (coding === 'br') {
    return brotliDecompressSync(bytes, limit)
  }
  // Some servers send deflate without its zlib header.
  const hasZlibHeader = ((bytes[0] ?? 0) & ZLIB_METHOD_MASK) === ZLIB_METHOD_DEFLATE
  if (coding === 'deflate' && !hasZlibHeader) {
    return inflateRawSync(bytes, limit)
  }
  return unzipSync(bytes, limit)
}
