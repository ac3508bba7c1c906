import { countTokens, sureEndFrom } from './count'
import type { TokenizerName } from './tokenizer'

/** V8 does not read a string this long to hash it, so a look-up costs one comparison of memory. */
const PART_LENGTH = 16_384
/** A part keeps its whole text in memory, so only texts of this much in all are remembered. */
const MAX_REMEMBERED_LENGTH = 3_000_000

/**
 * Counts texts that are mostly alike, such as a table cut at several rows. Shared parts count once.
 */
export class SimilarTexts {
  private readonly tokensByPart = new Map<string, number>()
  private seenLength = 0

  constructor(private readonly tokenizer: TokenizerName) {}

  /** As `countTokens`. */
  count(text: string, enough: number): number {
    this.seenLength += text.length
    let count = 0
    for (let start = 0; start < text.length && count <= enough; ) {
      const end = sureEndFrom(text, start + PART_LENGTH)
      const part = text.slice(start, end)
      const tokens = this.tokensByPart.get(part) ?? countTokens(part, this.tokenizer)
      if (this.seenLength <= MAX_REMEMBERED_LENGTH) {
        this.tokensByPart.set(part, tokens)
      }
      count += tokens
      start = end
    }
    return count
  }
}
