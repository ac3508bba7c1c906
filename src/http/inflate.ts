import zlib from 'node:zlib'
import { MAX_BODY_BYTES, MIB } from '../engine/core/limits'
import { Problem } from '../engine/core/problem'
import { quoted } from '../engine/core/text'
import { SMALL_BYTES } from './capacity'
import { type Inflate, inflateZstd } from './zstd'

// These stop at a limit, where DecompressionStream inflates far ahead of its reader.
const CODINGS: { names: string[]; magic: number[]; inflate: Inflate | undefined }[] = [
  { names: ['gzip', 'x-gzip'], magic: [0x1f, 0x8b], inflate: zlib.gunzipSync },
  { names: ['zstd'], magic: [0x28, 0xb5, 0x2f, 0xfd], inflate: inflateZstd },
]

/** A body's inflated size is unknown until it is inflated, so room is taken in these steps. */
const SIZES_TO_TRY = [SMALL_BYTES, MIB, MAX_BODY_BYTES]

/** Whether `inflateBody` can undo this Content-Encoding. */
export function isReadableCoding(contentEncoding: string | null): boolean {
  const name = codingName(contentEncoding)
  return (
    name === 'identity' || CODINGS.some(({ names, inflate }) => names.includes(name) && inflate)
  )
}

/**
 * A body without its compression; undefined if that is longer than `maxBytes`.
 * `makeRoom` is awaited with the most bytes that the next try can produce.
 */
export async function inflateBody(
  bytes: Uint8Array,
  contentEncoding: string | null,
  maxBytes: number,
  makeRoom: (bytes: number) => Promise<void> | undefined,
): Promise<Uint8Array | undefined> {
  const name = codingName(contentEncoding)
  if (!isReadableCoding(name)) {
    throw new Problem('unreadable-body', `Content-Encoding ${quoted(name)} is not supported.`)
  }
  // No text begins with these magic numbers, so a .gz or .zst file needs no header.
  const coding =
    CODINGS.find(({ names }) => names.includes(name)) ??
    CODINGS.find(({ magic }) => magic.every((byte, index) => bytes[index] === byte))
  if (!coding?.inflate) {
    return bytes
  }
  const sizes = SIZES_TO_TRY.filter((size) => size > bytes.length && size < maxBytes)
  for (const maxOutputLength of [...sizes, maxBytes]) {
    await makeRoom(maxOutputLength)
    try {
      return coding.inflate(bytes, { maxOutputLength })
    } catch (error) {
      if (error instanceof Problem) {
        throw error
      }
      if (!(error instanceof RangeError)) {
        throw new Problem('unreadable-body', `The body is not whole, valid ${coding.names[0]}.`)
      }
    }
  }
  return undefined
}

function codingName(contentEncoding: string | null): string {
  return contentEncoding?.trim().toLowerCase() || 'identity'
}
