import { countPiece } from './merge'
import { PRIMER } from './primer'
import { END_BYTE, type Splitter, splitCl100k, splitO200k } from './split'
import type { TokenizerName } from './tokenizer'
import { NO_RANK, openVocabulary, type Vocabulary } from './vocabulary'
import { readVocabularyFile } from './vocabulary-files'

const SPLITTERS: Record<TokenizerName, Splitter> = {
  o200k_base: splitO200k,
  cl100k_base: splitCl100k,
}

// Two caches spare most look-ups in the vocabulary, which is too large for the processor's cache.
// An entry is four 32-bit words. The first three hold text, and the last is, from its low byte up:
//   window cache: 3 more bytes of text, 4 bits of token count, 4 bits of bytes to advance
//   piece cache:  2 more bytes of text, 1 byte of length, 1 byte of token count
const WORDS_PER_ENTRY = 4
/** The part of an entry's last word that belongs to its key. */
const KEY_MASK = 0xffffff
const LENGTH_SHIFT = 16
const COUNT_SHIFT = 24
const WINDOW_COUNT_MASK = 0xf
const ADVANCE_SHIFT = 28

const WINDOW_BYTES = 15
const WINDOW_CACHE_BITS = 15
const CACHED_PIECE_BYTES = 14
const PIECE_CACHE_BITS = 15
/** Room after the text for the end byte and for reading whole words. */
const PADDING_BYTES = 16
/** For each length of piece, four masks that clear the bytes past its end. */
const WORD_MASKS = Int32Array.from({ length: 4 * 16 }, (_, index) => {
  const bytes = (index >> 2) - 4 * (index & 3)
  return bytes >= 4 ? -1 : (1 << (8 * Math.max(bytes, 0))) - 1
})

/** More tokens than any string has, and still one of V8's small integers. */
const NO_LIMIT = 2 ** 30 - 1
const SCRATCH_BYTES = 512 * 1024

const SPACE_BYTE = 0x20
const APOSTROPHE = 0x27
const FIRST_NON_ASCII = 0x80

interface Counter {
  vocabulary: Vocabulary
  split: Splitter
  windows: Int32Array
  pieces: Int32Array
}

const counters: Partial<Record<TokenizerName, Counter>> = {}
const encoder = new TextEncoder()
const scratch = new Uint8Array(SCRATCH_BYTES)
const scratchWords = new DataView(scratch.buffer)

/**
 * The exact number of tokens in the text. Text such as `<|endoftext|>` counts as ordinary text.
 * Counting may stop once it is past `enough`.
 */
export function countTokens(
  text: string,
  tokenizer: TokenizerName = 'o200k_base',
  enough = NO_LIMIT,
): number {
  const limit = Math.min(enough, NO_LIMIT) | 0
  counters[tokenizer] ??= openCounter(tokenizer)
  const counter = counters[tokenizer]
  const { read, written } = encoder.encodeInto(text, scratch)
  if (read === text.length && written + PADDING_BYTES <= scratch.length) {
    return countBytes(counter, scratch, scratchWords, written, limit)
  }
  const bytes = new Uint8Array(Buffer.byteLength(text) + PADDING_BYTES)
  const size = encoder.encodeInto(text, bytes).written
  return countBytes(counter, bytes, new DataView(bytes.buffer), size, limit)
}

function openCounter(tokenizer: TokenizerName): Counter {
  const counter = {
    vocabulary: openVocabulary(readVocabularyFile(tokenizer)),
    split: SPLITTERS[tokenizer],
    windows: new Int32Array(WORDS_PER_ENTRY << WINDOW_CACHE_BITS),
    pieces: new Int32Array(WORDS_PER_ENTRY << PIECE_CACHE_BITS),
  }
  countBytes(counter, scratch, scratchWords, encoder.encodeInto(PRIMER, scratch).written, NO_LIMIT)
  return counter
}

/**
 * Structured text repeats itself, so most of it is never split: the next 15 bytes are looked up as
 * they are, and a hit gives the tokens of the whole pieces among them.
 */
function countBytes(
  counter: Counter,
  text: Uint8Array,
  words: DataView,
  size: number,
  limit: number,
): number {
  const { vocabulary, split, windows } = counter
  text[size] = END_BYTE
  let count = 0
  for (let start = 0; start < size && count <= limit; ) {
    const word0 = words.getInt32(start, true)
    const word1 = words.getInt32(start + 4, true)
    const word2 = words.getInt32(start + 8, true)
    const word3 = words.getInt32(start + 12, true) & KEY_MASK
    const entry = entryFor(word0, word1, word2, word3, WINDOW_CACHE_BITS)
    const last = windows[entry + 3]!
    if (
      windows[entry] === word0 &&
      windows[entry + 1] === word1 &&
      windows[entry + 2] === word2 &&
      (last & KEY_MASK) === word3 &&
      last >>> ADVANCE_SHIFT !== 0
    ) {
      start += last >>> ADVANCE_SHIFT
      count += (last >>> COUNT_SHIFT) & WINDOW_COUNT_MASK
      continue
    }

    // On a miss, split piece by piece and cache the count up to each end that later text cannot
    // move. Stopping at the first such end past the middle makes repeated text begin its windows at
    // the same places.
    const windowStart = start
    const countBefore = count
    do {
      const end = split(vocabulary.classes, text, start)
      count += countCached(counter, text, words, start, end)
      start = end
      if (end - windowStart < WINDOW_BYTES && isSettled(text, end)) {
        windows[entry] = word0
        windows[entry + 1] = word1
        windows[entry + 2] = word2
        windows[entry + 3] =
          word3 | ((count - countBefore) << COUNT_SHIFT) | ((end - windowStart) << ADVANCE_SHIFT)
        if (end - windowStart > WINDOW_BYTES / 2) {
          break
        }
      }
    } while (start - windowStart < WINDOW_BYTES && start < size)
  }
  return count
}

/**
 * Whether the pieces up to `end` stay the same whatever follows the byte there.
 * The split looks further ahead only at apostrophes, white space and multi-byte characters.
 */
function isSettled(text: Uint8Array, end: number): boolean {
  const before = text[end - 1]!
  const after = text[end]!
  const areAscii = (before | after) < FIRST_NON_ASCII
  const isInsideWhitespace = before <= SPACE_BYTE && after <= SPACE_BYTE
  return areAscii && after !== APOSTROPHE && !isInsideWhitespace
}

/** The tokens in one piece, from the piece cache if it is short enough. */
function countCached(
  { vocabulary, pieces }: Counter,
  text: Uint8Array,
  words: DataView,
  start: number,
  end: number,
): number {
  const length = end - start
  if (length === 1) {
    return 1
  }
  if (length === 2) {
    return vocabulary.pairs[words.getUint16(start)] === NO_RANK ? 2 : 1
  }
  if (length > CACHED_PIECE_BYTES) {
    return countPiece(vocabulary, text, start, end)
  }
  const masks = length << 2
  const word0 = words.getInt32(start, true) & WORD_MASKS[masks]!
  const word1 = words.getInt32(start + 4, true) & WORD_MASKS[masks + 1]!
  const word2 = words.getInt32(start + 8, true) & WORD_MASKS[masks + 2]!
  const word3 =
    (words.getInt32(start + 12, true) & WORD_MASKS[masks + 3]!) | (length << LENGTH_SHIFT)
  const entry = entryFor(word0, word1, word2, word3, PIECE_CACHE_BITS)
  if (
    pieces[entry] !== word0 ||
    pieces[entry + 1] !== word1 ||
    pieces[entry + 2] !== word2 ||
    (pieces[entry + 3]! & KEY_MASK) !== word3
  ) {
    pieces[entry] = word0
    pieces[entry + 1] = word1
    pieces[entry + 2] = word2
    pieces[entry + 3] = word3 | (countPiece(vocabulary, text, start, end) << COUNT_SHIFT)
  }
  return pieces[entry + 3]! >>> COUNT_SHIFT
}

/**
 * Hashes four words to the index of an entry in a cache of 2 ** `bits` entries. The factors are
 * arbitrary large odd numbers.
 */
function entryFor(
  word0: number,
  word1: number,
  word2: number,
  word3: number,
  bits: number,
): number {
  const hash =
    Math.imul(word0, 0x9e3779b1) ^
    Math.imul(word1, 0x85ebca6b) ^
    Math.imul(word2, 0xc2b2ae35) ^
    Math.imul(word3, 0x27d4eb2f)
  return (hash >>> (32 - bits)) << 2
}
