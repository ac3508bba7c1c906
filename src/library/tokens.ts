// The entry `toon-edge/tokens`. It imports the counter alone, so that it stays small.

import { countTokens as count } from '../engine/tokens/count'
import { TOKENIZER_NAMES, type TokenizerName } from '../engine/tokens/tokenizer'

export type { TokenizerName }

/**
 * The exact number of tokens in the text.
 *
 * @example
 * countTokens('Hello, world') // 3
 */
export function countTokens(text: string, tokenizer: TokenizerName = 'o200k_base'): number {
  if (typeof text !== 'string') {
    throw new TypeError('The text must be a string. To count a value, encode it first.')
  }
  if (!TOKENIZER_NAMES.includes(tokenizer)) {
    throw new TypeError(`The tokenizer must be one of ${TOKENIZER_NAMES.join(', ')}.`)
  }
  return count(text, tokenizer)
}
