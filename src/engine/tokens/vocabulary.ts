import { CLASSED_CODE_POINTS } from './classes'

/**
 * A vocabulary as flat tables in one buffer. Opening it only lays views over the bytes, so nothing
 * is parsed at start. The build writes the buffer with `packVocabulary`.
 */
export interface Vocabulary {
  /**
   * An open-addressed hash table. A slot holds rank + 1 in its low bits and part of the hash above;
   * 0 is empty.
   */
  slots: Int32Array
  /** Where each rank's bytes begin. */
  offsets: Int32Array
  /** The rank of every two-byte token, directly: each merge begins with these. */
  pairs: Int32Array
  /** The split class of each code point; see `classes.ts`. */
  classes: Uint8Array
  bytes: Uint8Array
}

/**
 * The rank of bytes that are not a token. It is above every real rank, so it never wins a merge.
 */
export const NO_RANK = 0x7fffffff

const MAX_TOKEN_BYTES = 128
const BYTE_PAIRS = 256 * 256
const WORD_BYTES = 4
/** The number of slots and the number of tokens. */
const HEADER_WORDS = 2
const RANK_MASK = (1 << 18) - 1
const FNV_OFFSET_BASIS = 0x811c9dc5
const FNV_PRIME = 0x01000193

/** Lays the tables over a buffer that `packVocabulary` wrote. */
export function openVocabulary(buffer: ArrayBuffer): Vocabulary {
  const [slotCount = 0, tokenCount = 0] = new Int32Array(buffer, 0, HEADER_WORDS)
  const after = (view: ArrayBufferView): number => view.byteOffset + view.byteLength
  const slots = new Int32Array(buffer, HEADER_WORDS * WORD_BYTES, slotCount)
  const offsets = new Int32Array(buffer, after(slots), tokenCount + 1)
  const pairs = new Int32Array(buffer, after(offsets), BYTE_PAIRS)
  const classes = new Uint8Array(buffer, after(pairs), CLASSED_CODE_POINTS)
  return { slots, offsets, pairs, classes, bytes: new Uint8Array(buffer, after(classes)) }
}

/** The rank of the token spelt by these bytes, or NO_RANK. */
export function rankOf(
  { slots, offsets, bytes }: Vocabulary,
  text: Uint8Array,
  start: number,
  end: number,
): number {
  const length = end - start
  if (length > MAX_TOKEN_BYTES) {
    return NO_RANK
  }
  const hash = hashOf(text, start, end)
  const mask = slots.length - 1
  for (let index = hash & mask; ; index = (index + 1) & mask) {
    const slot = slots[index]!
    if (slot === 0) {
      return NO_RANK
    }
    const hashDiffers = ((slot ^ hash) & ~RANK_MASK) !== 0
    if (hashDiffers) {
      continue
    }
    const rank = (slot & RANK_MASK) - 1
    const from = offsets[rank]!
    if (offsets[rank + 1]! - from !== length) {
      continue
    }
    let same = 0
    while (same < length && bytes[from + same] === text[start + same]) {
      same++
    }
    if (same === length) {
      return rank
    }
  }
}

/** Builds the buffer that `openVocabulary` reads. `tokens` is indexed by rank. */
export function packVocabulary(tokens: Uint8Array[], classes: Uint8Array): ArrayBuffer {
  const slotCount = 2 ** Math.ceil(Math.log2(tokens.length * 2))
  const byteCount = tokens.reduce((sum, token) => sum + token.length, 0)
  const offsetCount = tokens.length + 1
  const wordCount = HEADER_WORDS + slotCount + offsetCount + BYTE_PAIRS
  const buffer = new ArrayBuffer(wordCount * WORD_BYTES + classes.length + byteCount)
  new Int32Array(buffer, 0, HEADER_WORDS).set([slotCount, tokens.length])
  const tables = openVocabulary(buffer)
  tables.classes.set(classes)
  tables.pairs.fill(NO_RANK)
  tokens.forEach((token, rank) => {
    if (token.length > MAX_TOKEN_BYTES) {
      throw new Error(`Token ${rank} is longer than ${MAX_TOKEN_BYTES} bytes.`)
    }
    tables.bytes.set(token, tables.offsets[rank])
    tables.offsets[rank + 1] = tables.offsets[rank]! + token.length
    if (token.length === 2) {
      tables.pairs[(token[0]! << 8) | token[1]!] = rank
    }
    const hash = hashOf(token, 0, token.length)
    let index = hash & (slotCount - 1)
    while (tables.slots[index] !== 0) {
      index = (index + 1) & (slotCount - 1)
    }
    tables.slots[index] = (hash & ~RANK_MASK) | (rank + 1)
  })
  return buffer
}

/** FNV-1a, with the high bits folded down because the low ones choose the slot. */
function hashOf(text: Uint8Array, start: number, end: number): number {
  let hash = FNV_OFFSET_BASIS | 0
  for (let at = start; at < end; at++) {
    hash = Math.imul(hash ^ text[at]!, FNV_PRIME)
  }
  return hash ^ (hash >>> 15)
}
