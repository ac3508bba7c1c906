// A zstd body may have several frames (RFC 8878). zlib reads the first and ignores the rest.

import zlib from 'node:zlib'
import { Problem } from '../engine/core/problem'
import { concat } from './stream'

/** Throws a RangeError if the output would pass the limit, and another error for bad input. */
export type Inflate = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array

const inflateFrame = (zlib as { zstdDecompressSync?: Inflate }).zstdDecompressSync

/** Each frame costs a new decoder, however small it is. */
const MAX_FRAMES = 1000
const MAGIC_BYTES = 4
const FRAME_MAGIC = 0xfd2fb528
/** A skippable frame's magic number, without its last four bits, which may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a5
const SKIPPABLE_SIZE_BYTES = 4
const SINGLE_SEGMENT_FLAG = 0x20
const CHECKSUM_FLAG = 0x04
const CHECKSUM_BYTES = 4
const BLOCK_HEADER_BYTES = 3
const REPEATED_BYTE_BLOCK = 1

/** Inflates every frame. Undefined on Node 20, which has no zstd. */
export const inflateZstd: Inflate | undefined =
  inflateFrame &&
  ((bytes, { maxOutputLength }) => {
    const parts: Uint8Array[] = []
    let room = maxOutputLength
    for (const frame of framesIn(bytes)) {
      // zlib takes no limit of zero.
      const part = inflateFrame(frame, { maxOutputLength: Math.max(room, 1) })
      room -= part.length
      if (room < 0) {
        throw new RangeError('The output is too long.')
      }
      parts.push(part)
    }
    return concat(parts)
  })

/** The frames that hold data. */
function* framesIn(bytes: Uint8Array): Generator<Uint8Array> {
  let rest = bytes
  for (let count = 0; rest.length > 0; count++) {
    if (count === MAX_FRAMES) {
      throw new Problem('unreadable-body', `The body has more than ${MAX_FRAMES} zstd frames.`)
    }
    const magic = numberAt(rest, 0, MAGIC_BYTES)
    const isSkippable = magic >>> 4 === SKIPPABLE_MAGIC
    const length = isSkippable ? skippableLength(rest) : frameLength(rest)
    if (length > rest.length || (!isSkippable && magic !== FRAME_MAGIC)) {
      throw new Error('This is not a whole frame.')
    }
    if (!isSkippable) {
      yield rest.subarray(0, length)
    }
    rest = rest.subarray(length)
  }
}

function skippableLength(frame: Uint8Array): number {
  return MAGIC_BYTES + SKIPPABLE_SIZE_BYTES + numberAt(frame, MAGIC_BYTES, SKIPPABLE_SIZE_BYTES)
}

function frameLength(frame: Uint8Array): number {
  const descriptor = numberAt(frame, MAGIC_BYTES, 1)
  let length = MAGIC_BYTES + headerLength(descriptor)
  let isLast = false
  while (!isLast) {
    const block = numberAt(frame, length, BLOCK_HEADER_BYTES)
    const type = (block >> 1) & 0b11
    const size = block >> 3
    isLast = (block & 1) === 1
    length += BLOCK_HEADER_BYTES + (type === REPEATED_BYTE_BLOCK ? 1 : size)
  }
  return length + (descriptor & CHECKSUM_FLAG ? CHECKSUM_BYTES : 0)
}

/** A header begins with its descriptor, which says how long the other fields are. */
function headerLength(descriptor: number): number {
  const isSingleSegment = (descriptor & SINGLE_SEGMENT_FLAG) !== 0
  const windowBytes = isSingleSegment ? 0 : 1
  const dictionaryIdBytes = [0, 1, 2, 4][descriptor & 0b11] ?? 0
  const contentSizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6] ?? 0
  return 1 + windowBytes + dictionaryIdBytes + contentSizeBytes
}

/** An unsigned little-endian number. */
function numberAt(bytes: Uint8Array, start: number, length: number): number {
  if (start + length > bytes.length) {
    throw new Error('The frame is cut short.')
  }
  let number = 0
  for (let at = start + length - 1; at >= start; at--) {
    number = number * 256 + (bytes[at] ?? 0)
  }
  return number
}
