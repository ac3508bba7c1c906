import cl100k from '../../../generated/cl100k_base.bin'
import o200k from '../../../generated/o200k_base.bin'
import { countPiece } from './merge'
import { END_BYTE, type Splitter, splitCl100k, splitO200k } from './split'
import type { TokenizerName } from './tokenizer'
import { NO_RANK, openVocabulary, type Vocabulary } from './vocabulary'

const SOURCES: Record<TokenizerName, [ArrayBuffer, Splitter]> = {
  o200k_base: [o200k, splitO200k],
  cl100k_base: [cl100k, splitCl100k],
}

// Both caches are small enough to stay in the processor's, as the vocabulary cannot. An entry is four words:
// 15 bytes of text, how far to go on and the count; or 14 bytes of a piece, its length and its count.
const WINDOW_BYTES = 15
const WINDOW_CACHE_BITS = 15
const CACHED_PIECE_BYTES = 14
const PIECE_CACHE_BITS = 15
/** Room after the text for the end byte and for reading whole words. */
const PADDING_BYTES = 16
const WORD_MASKS = Int32Array.from({ length: 4 * 16 }, (_, index) => {
  const bytes = (index >> 2) - 4 * (index & 3)
  return bytes >= 4 ? -1 : (1 << (8 * Math.max(bytes, 0))) - 1
})

interface Counter {
  vocabulary: Vocabulary
  split: Splitter
  windows: Int32Array
  pieces: Int32Array
}

const counters: Partial<Record<TokenizerName, Counter>> = {}
const encoder = new TextEncoder()
const scratch = new Uint8Array(1 << 19)
const scratchWords = new DataView(scratch.buffer)

/** The exact number of tokens in the text. Text such as `<|endoftext|>` counts as ordinary text. */
export function countTokens(text: string, tokenizer: TokenizerName = 'o200k_base'): number {
  counters[tokenizer] ??= openCounter(tokenizer)
  const counter = counters[tokenizer]
  const { read, written } = encoder.encodeInto(text, scratch)
  if (read === text.length && written + PADDING_BYTES <= scratch.length) {
    return countBytes(counter, scratch, scratchWords, written)
  }
  const bytes = new Uint8Array(Buffer.byteLength(text) + PADDING_BYTES)
  return countBytes(
    counter,
    bytes,
    new DataView(bytes.buffer),
    encoder.encodeInto(text, bytes).written,
  )
}

function openCounter(tokenizer: TokenizerName): Counter {
  const [tables, split] = SOURCES[tokenizer]
  return {
    vocabulary: openVocabulary(tables),
    split,
    windows: new Int32Array(4 << WINDOW_CACHE_BITS),
    pieces: new Int32Array(4 << PIECE_CACHE_BITS),
  }
}

/**
 * Structured text repeats itself, so most of it is never split: the next 15 bytes are looked up as they are, and a hit
 * gives the tokens of the whole pieces among them.
 */
function countBytes(counter: Counter, text: Uint8Array, words: DataView, size: number): number {
  const { vocabulary, split, windows } = counter
  text[size] = END_BYTE
  let count = 0
  for (let start = 0; start < size; ) {
    const a = words.getInt32(start, true)
    const b = words.getInt32(start + 4, true)
    const c = words.getInt32(start + 8, true)
    const d = words.getInt32(start + 12, true) & 0xffffff
    const entry = entryFor(a, b, c, d, WINDOW_CACHE_BITS)
    const last = windows[entry + 3]!
    if (
      windows[entry] === a &&
      windows[entry + 1] === b &&
      windows[entry + 2] === c &&
      (last & 0xffffff) === d &&
      last >>> 28 !== 0
    ) {
      start += last >>> 28
      count += (last >>> 24) & 15
      continue
    }

    // Stopping at the first settled end past the middle wastes no split, and keeps later windows aligned alike.
    const from = start
    const before = count
    do {
      const end = split(vocabulary.classes, text, start)
      count += countCached(counter, text, words, start, end)
      start = end
      if (end - from < WINDOW_BYTES && isSettled(text, end)) {
        windows[entry] = a
        windows[entry + 1] = b
        windows[entry + 2] = c
        windows[entry + 3] = d | ((count - before) << 24) | ((end - from) << 28)
        if (end - from > WINDOW_BYTES / 2) {
          break
        }
      }
    } while (start - from < WINDOW_BYTES && start < size)
  }
  return count
}

/** Whether the pieces up to `end` are the same whatever follows the byte there. Only apostrophes, white space and wide characters look further. */
function isSettled(text: Uint8Array, end: number): boolean {
  const before = text[end - 1]!
  const after = text[end]!
  return (before | after) < 0x80 && after !== 0x27 && (before > 0x20 || after > 0x20)
}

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
  const a = words.getInt32(start, true) & WORD_MASKS[masks]!
  const b = words.getInt32(start + 4, true) & WORD_MASKS[masks + 1]!
  const c = words.getInt32(start + 8, true) & WORD_MASKS[masks + 2]!
  const d = (words.getInt32(start + 12, true) & WORD_MASKS[masks + 3]!) | (length << 16)
  const entry = entryFor(a, b, c, d, PIECE_CACHE_BITS)
  if (
    pieces[entry] !== a ||
    pieces[entry + 1] !== b ||
    pieces[entry + 2] !== c ||
    (pieces[entry + 3]! & 0xffffff) !== d
  ) {
    pieces[entry] = a
    pieces[entry + 1] = b
    pieces[entry + 2] = c
    pieces[entry + 3] = d | (countPiece(vocabulary, text, start, end) << 24)
  }
  return pieces[entry + 3]! >>> 24
}

function entryFor(a: number, b: number, c: number, d: number, bits: number): number {
  const hash =
    Math.imul(a, 0x9e3779b1) ^
    Math.imul(b, 0x85ebca6b) ^
    Math.imul(c, 0xc2b2ae35) ^
    Math.imul(d, 0x27d4eb2f)
  return (hash >>> (32 - bits)) << 2
}
