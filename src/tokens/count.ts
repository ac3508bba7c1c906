import cl100k from '../../generated/cl100k_base.bin'
import o200k from '../../generated/o200k_base.bin'
import { countPiece } from './merge'
import { END_BYTE, type Splitter, splitCl100k, splitO200k } from './split'
import type { TokenizerName } from './tokenizer'
import { NO_RANK, openVocabulary, type Vocabulary } from './vocabulary'

const SOURCES: Record<TokenizerName, [ArrayBuffer, Splitter]> = {
  o200k_base: [o200k, splitO200k],
  cl100k_base: [cl100k, splitCl100k],
}

/** A cache entry is four words: 14 bytes of a piece, its length and its count. */
const CACHED_PIECE_BYTES = 14
const CACHE_BITS = 15
/** Room after the text for the end byte and for reading whole words. */
const PADDING_BYTES = 16
const WORD_MASKS = Int32Array.from({ length: 4 * 16 }, (_, index) => {
  const bytes = (index >> 2) - 4 * (index & 3)
  return bytes >= 4 ? -1 : (1 << (8 * Math.max(bytes, 0))) - 1
})

interface Counter {
  vocabulary: Vocabulary
  split: Splitter
  cache: Int32Array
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
  return countBytes(counter, bytes, new DataView(bytes.buffer), encoder.encodeInto(text, bytes).written)
}

function openCounter(tokenizer: TokenizerName): Counter {
  const [tables, split] = SOURCES[tokenizer]
  return { vocabulary: openVocabulary(tables), split, cache: new Int32Array(4 << CACHE_BITS) }
}

function countBytes({ vocabulary, split, cache }: Counter, text: Uint8Array, words: DataView, size: number): number {
  const { classes, pairs } = vocabulary
  text[size] = END_BYTE
  let count = 0
  for (let start = 0, end = 0; start < size; start = end) {
    end = split(classes, text, start)
    const length = end - start
    if (length === 1) count++
    else if (length === 2) count += pairs[words.getUint16(start)] === NO_RANK ? 2 : 1
    else if (length > CACHED_PIECE_BYTES) count += countPiece(vocabulary, text, start, end)
    else {
      // Structured text repeats its pieces, and this small cache stays in the processor's while the vocabulary cannot.
      const masks = length << 2
      const a = words.getInt32(start, true) & WORD_MASKS[masks]!
      const b = words.getInt32(start + 4, true) & WORD_MASKS[masks + 1]!
      const c = words.getInt32(start + 8, true) & WORD_MASKS[masks + 2]!
      const d = (words.getInt32(start + 12, true) & WORD_MASKS[masks + 3]!) | (length << 16)
      const hash = Math.imul(a, 0x9e3779b1) ^ Math.imul(b ^ d, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35)
      const entry = (hash >>> (32 - CACHE_BITS)) << 2
      if (
        cache[entry] !== a ||
        cache[entry + 1] !== b ||
        cache[entry + 2] !== c ||
        (cache[entry + 3]! & 0xffffff) !== d
      ) {
        cache[entry] = a
        cache[entry + 1] = b
        cache[entry + 2] = c
        cache[entry + 3] = d | (countPiece(vocabulary, text, start, end) << 24)
      }
      count += cache[entry + 3]! >>> 24
    }
  }
  return count
}
