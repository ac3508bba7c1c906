import { withoutBom } from '../core/text'
import { type Options, tokenizerOptions } from '../pipeline/options'
import { countTokens } from '../tokens/count'
import { chooseTokenizer, describeTokenizer } from '../tokens/tokenizer'
import type { Input } from './input'

export const tokenReportOptions = tokenizerOptions

export interface TokenReport {
  tokens: number
  /** The vocabulary, marked as approximate if the model has another. */
  tokenizer: string
}

/** Counts a file's text as it is, apart from a byte order mark. */
export function tokenReport(
  input: Input,
  options: Options<typeof tokenReportOptions>,
): TokenReport {
  const tokenizer = chooseTokenizer(options)
  return {
    tokens: countTokens(withoutBom(input.text), tokenizer.name),
    tokenizer: describeTokenizer(tokenizer),
  }
}
