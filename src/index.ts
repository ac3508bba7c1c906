import { countTokens as count } from './engine/tokens/count'
import { TOKENIZER_NAMES } from './engine/tokens/tokenizer'
import type { TokenizerName } from './library/options'

export { compress } from './library/compress'
export { toon } from './library/middleware'
export type {
  Compressed,
  FormatName,
  MiddlewareOptions,
  Options,
  TokenizerName,
} from './library/options'

/** The exact number of tokens in the text. */
export function countTokens(text: string, tokenizer: TokenizerName = 'o200k_base'): number {
  if (!TOKENIZER_NAMES.includes(tokenizer)) {
    throw new TypeError(`The tokenizer must be one of ${TOKENIZER_NAMES.join(', ')}.`)
  }
  return count(text, tokenizer)
}
