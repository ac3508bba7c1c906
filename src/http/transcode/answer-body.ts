import { isUtf8 } from 'node:buffer'
import { brotliDecompressSync, inflateRawSync, unzipSync } from 'node:zlib'
import { MAX_BODY_BYTES } from '../../engine/core/limits'
import { Problem } from '../../engine/core/problem'
import { decodeText } from '../../engine/formats/encoding'
import { charsetOf } from '../body'
import type { Lease } from '../capacity'
import { concat, readUpTo } from '../stream'

export interface Held {
  /** Undefined if the answer could not be read whole; `reason` then says why. */
  text: string | undefined
  reason: string
  /** The answer as it came, under these headers. */
  restore(headers: Headers): Response
}

const REASONS = { whole: '', more: 'too-large', slow: 'still-streaming', busy: 'busy' }

/** Reads an answer in such a way that it can still be sent on whole. */
export async function hold(
  answer: Response,
  waitMs: number,
  lease: Lease | undefined,
): Promise<Held> {
  const declared = Math.min(Number(answer.headers.get('content-length')) || 0, MAX_BODY_BYTES)
  const makeRoom = lease && ((size: number) => lease.cover(Math.max(size, declared)))
  const { chunks, state, replay } = await readUpTo(answer.body, MAX_BODY_BYTES, {
    waitMs,
    makeRoom,
  })
  if (state === 'broken') {
    throw new Problem('upstream-failed', 'The answer broke off before its end.', {
      cause: 'http_response_incomplete',
    })
  }
  const bytes = state === 'whole' ? concat(chunks) : undefined
  const coding = answer.headers.get('content-encoding')?.trim().toLowerCase() ?? 'identity'
  // fetch inflates some codings and leaves their header, so only the bytes can tell.
  const isCompressed = coding !== 'identity' && !looksPlain(bytes ?? chunks[0], coding)

  const restore = (headers: Headers): Response => {
    if (coding !== 'identity' && !isCompressed) {
      for (const name of ['content-encoding', 'content-length']) {
        headers.delete(name)
      }
    }
    const { status, statusText } = answer
    return new Response(bytes ?? replay(), { status, statusText, headers, encodeBody: 'manual' })
  }
  if (!bytes) {
    return { text: undefined, reason: REASONS[state], restore }
  }
  try {
    const plain = isCompressed ? inflate(bytes, coding) : bytes
    // Servers often put a default charset on JSON that is UTF-8, and clients read it as UTF-8 regardless.
    const charset =
      isUtf8(plain) && !plain.subarray(0, 4).includes(0)
        ? undefined
        : charsetOf(answer.headers.get('content-type'))
    return { text: decodeText(plain, charset), reason: '', restore }
  } catch (error) {
    return {
      text: undefined,
      reason: error instanceof RangeError ? 'too-large' : 'bad-encoding',
      restore,
    }
  }
}

function looksPlain(bytes: Uint8Array | undefined, coding: string): boolean {
  if (!bytes) {
    return true
  }
  if (coding.endsWith('gzip')) {
    return bytes[0] !== 0x1f
  }
  // Brotli has no magic number, but what it makes of any real answer is no run of text.
  return (
    coding === 'br' &&
    /^[^\p{Cc}\uFFFD]*$/u.test(
      new TextDecoder().decode(bytes.subarray(0, 64), { stream: true }).replace(/\s/g, ''),
    )
  )
}

function inflate(bytes: Uint8Array, coding: string): Uint8Array {
  const limit = { maxOutputLength: MAX_BODY_BYTES }
  if (coding === 'br') {
    return brotliDecompressSync(bytes, limit)
  }
  // Some servers send deflate without its zlib header.
  return coding === 'deflate' && (bytes[0]! & 0x0f) !== 8
    ? inflateRawSync(bytes, limit)
    : unzipSync(bytes, limit)
}
