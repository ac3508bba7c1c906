import { Counter } from './counter'
import type { TokenizerName } from './tokenizer'
import { openVocabulary } from './vocabulary'
import { readVocabularyFile } from './vocabulary-files'

/** More tokens than any string has, and still one of V8's small integers. */
const NO_LIMIT = 2 ** 30 - 1
/** Long text is counted in parts of about this length, so that memory does not grow with it. */
const PART_LENGTH = 64 * 1024
/** A part at three bytes for each character, and a third more. */
const ROOM_BYTES = 4 * PART_LENGTH
/**
 * A character that ends a piece in every vocabulary, as the end of the text would: the last of a
 * word or a number, or a line feed before text.
 */
const SURE_END = /[A-Za-z0-9](?=[ ",:\n])|\n(?=[^\s/\u0085])/g

const counters: Partial<Record<TokenizerName, Counter>> = {}

/**
 * The exact number of tokens in the text. Text such as `<|endoftext|>` counts as ordinary text.
 * Counting may stop once it is past `enough`.
 */
export function countTokens(
  text: string,
  tokenizer: TokenizerName = 'o200k_base',
  enough = NO_LIMIT,
): number {
  const limit = Math.min(enough, NO_LIMIT)
  counters[tokenizer] ??= openCounter(tokenizer)
  const counter = counters[tokenizer]
  let count = 0
  for (let start = 0; start < text.length && count <= limit; ) {
    const end = sureEndFrom(text, start + PART_LENGTH)
    count += counter.count(text.slice(start, end), limit - count)
    start = end
  }
  return count
}

/** The first place after `from` where the text can be cut without changing its count. */
export function sureEndFrom(text: string, from: number): number {
  if (from >= text.length) {
    return text.length
  }
  SURE_END.lastIndex = from
  return SURE_END.test(text) ? SURE_END.lastIndex : text.length
}

function openCounter(tokenizer: TokenizerName): Counter {
  return new Counter(tokenizer, openVocabulary(readVocabularyFile(tokenizer)), ROOM_BYTES)
}
