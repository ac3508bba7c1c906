import type { Value } from '../core/value'
import { writeJson } from '../formats/json'
import { countTokens } from '../tokens/count'
import type { TokenizerName } from '../tokens/tokenizer'

/**
 * A value as minified JSON. That is both the baseline and one of the forms to try, so it is written
 * and counted once.
 */
export class Minified {
  private written: string | undefined
  private readonly counts: Partial<Record<TokenizerName, number>> = {}

  constructor(readonly value: Value) {}

  get text(): string {
    this.written ??= writeJson(this.value)
    return this.written
  }

  tokens(tokenizer: TokenizerName): number {
    this.counts[tokenizer] ??= countTokens(this.text, tokenizer)
    return this.counts[tokenizer]
  }
}
