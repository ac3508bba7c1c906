import { gunzipSync } from 'node:zlib'
import { describeSize, MAX_BODY_BYTES } from '../engine/core/limits'
import { Problem } from '../engine/core/problem'
import { quoted } from '../engine/core/text'
import { decodeText } from '../engine/formats/encoding'
import { type FormatName, formatLabelled } from '../engine/formats/formats'
import { leaseOf } from './capacity'
import { concat, discard, readUpTo } from './stream'

/** Room for the boundaries and part headers around an uploaded file. */
const UPLOAD_FRAMING_BYTES = 4096
/** An LLM request is never parsed into values, so it counts for less against the memory. */
const UNPARSED_WEIGHT_DIVISOR = 6
const GZIP_MAGIC = [0x1f, 0x8b]

/** A request's body, decoded. */
export interface Body {
  text: string
  /** The format that Content-Type names, if it names one. */
  label: FormatName | undefined
  byteLength: number
  /** It is one line with curl's default type, as `curl -d @file` makes of any file. */
  mayHaveLostLineBreaks: boolean
}

/** Reads a request's body, or the one file that it uploads, as text. */
export async function readBody(request: Request, maxBytes = MAX_BODY_BYTES): Promise<Body> {
  const contentType = request.headers.get('content-type')
  const isUpload = /^multipart\/form-data/i.test(contentType ?? '')
  const { bytes, type } = isUpload
    ? await readUpload(request, contentType ?? '', maxBytes)
    : { bytes: await readBytes(request, maxBytes), type: contentType }
  const text = decodeText(bytes, charsetOf(type))
  const mayHaveLostLineBreaks =
    /^application\/x-www-form-urlencoded/i.test(contentType ?? '') && !/[\r\n]/.test(text)
  return {
    text,
    label: formatLabelled(contentType),
    byteLength: bytes.length,
    mayHaveLostLineBreaks,
  }
}

async function readUpload(
  request: Request,
  contentType: string,
  maxBytes: number,
): Promise<{ bytes: Uint8Array; type: string }> {
  const whole = new Response(await readBytes(request, maxBytes, UPLOAD_FRAMING_BYTES), {
    headers: { 'content-type': contentType },
  })
  const parts = await whole.formData().then(
    (form) => [...form.values()],
    () => [],
  )
  const [file] = parts
  if (parts.length !== 1 || !file || typeof file === 'string') {
    throw new Problem('unreadable-body', 'An upload must hold one file and nothing else.', {
      hint: 'Send it as curl -F file=@data.csv, with options in the query.',
    })
  }
  if (file.size > maxBytes) {
    throw bodyTooLarge(maxBytes)
  }
  return {
    bytes: inflate(new Uint8Array(await file.arrayBuffer()), null, maxBytes),
    type: file.type,
  }
}

/** The whole body, inflated, within the limit. */
export async function readBytes(
  request: Request,
  maxBytes: number,
  framingBytes = 0,
): Promise<Uint8Array> {
  const limit = maxBytes + framingBytes
  const declared = Number(request.headers.get('content-length'))
  if (declared > limit) {
    throw bodyTooLarge(maxBytes)
  }
  const weightDivisor = maxBytes > MAX_BODY_BYTES ? UNPARSED_WEIGHT_DIVISOR : 1
  const makeRoom = async (size: number): Promise<boolean> =>
    leaseOf(request)?.cover(size / weightDivisor) ?? true
  if (!(await makeRoom(declared))) {
    throw busy()
  }
  const bytes =
    declared > 0
      ? await readDeclared(request, declared)
      : await readUndeclared(request, limit, makeRoom)
  // In a user's own app, other middleware may have left Content-Length stale.
  if (!bytes || bytes.length > limit) {
    throw bodyTooLarge(maxBytes)
  }
  return inflate(bytes, request.headers.get('content-encoding'), maxBytes)
}

async function readDeclared(request: Request, length: number): Promise<Uint8Array> {
  try {
    // The runtime's own read is the fastest, but holds the body twice while it joins the chunks.
    if (length <= MAX_BODY_BYTES || !request.body) {
      return new Uint8Array(await request.arrayBuffer())
    }
    const bytes = new Uint8Array(length)
    let size = 0
    for await (const chunk of request.body) {
      bytes.set(chunk, size)
      size += chunk.length
    }
    return bytes.subarray(0, size)
  } catch {
    throw brokenOff()
  }
}

/** Undefined if it passes the limit. */
async function readUndeclared(
  request: Request,
  limit: number,
  makeRoom: (bytes: number) => Promise<boolean>,
): Promise<Uint8Array | undefined> {
  const { chunks, state, replay } = await readUpTo(request.body, limit, { makeRoom })
  if (state === 'broken') {
    throw brokenOff()
  }
  if (state === 'whole') {
    return concat(chunks)
  }
  await discard(replay())
  if (state === 'busy') {
    throw busy()
  }
  return undefined
}

const busy = (): Problem =>
  new Problem('busy', 'Other large requests are using the memory. This one was not begun.')
const brokenOff = (): Problem =>
  new Problem('unreadable-body', 'The body broke off before its end.')

/** The `charset` parameter of a Content-Type. */
export function charsetOf(contentType: string | null): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(contentType ?? '')?.[1]
}

/** Whether `readBytes` can undo this Content-Encoding. */
export function isReadableCoding(contentEncoding: string | null): boolean {
  return /^(identity|gzip|x-gzip|)$/i.test(contentEncoding?.trim() ?? '')
}

function inflate(bytes: Uint8Array, contentEncoding: string | null, maxBytes: number): Uint8Array {
  const coding = contentEncoding?.trim().toLowerCase() || 'identity'
  if (!isReadableCoding(coding)) {
    throw new Problem('unreadable-body', `Content-Encoding ${quoted(coding)} is not supported.`)
  }
  // No text begins with gzip's magic number, so a .gz file needs no header.
  const isGzip = GZIP_MAGIC.every((byte, index) => bytes[index] === byte)
  if (coding === 'identity' && !isGzip) {
    return bytes
  }
  try {
    // DecompressionStream inflates far ahead of its reader; this stops at the limit.
    return gunzipSync(bytes, { maxOutputLength: maxBytes })
  } catch (error) {
    if (error instanceof RangeError) {
      throw bodyTooLarge(maxBytes)
    }
    throw new Problem('unreadable-body', 'The body is not whole, valid gzip.')
  }
}

function bodyTooLarge(maxBytes: number): Problem {
  return new Problem('too-large', `The body is larger than the limit of ${describeSize(maxBytes)}.`)
}
