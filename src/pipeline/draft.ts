import { MAX_OUTPUT_BYTES } from '../core/limits'
import { outputTooLarge, Problem } from '../core/problem'
import type { Value } from '../core/value'
import type { Notes } from '../formats/format'
import { formatNamed } from '../formats/formats'
import { countTokens } from '../tokens/count'
import type { Offer, View } from './view'

/** One possible answer. Its tokens are counted when first asked for. */
export interface Draft extends Offer {
  text: string
  notes: Notes
  tokens(): number
}

export function writeDraft(value: Value, offer: Offer, view: View): Draft {
  const notes: Notes = []
  const text = formatNamed(offer.format).write(value, view.style, notes)
  if (text.length * 3 > MAX_OUTPUT_BYTES && Buffer.byteLength(text) > MAX_OUTPUT_BYTES) throw outputTooLarge()
  let tokens: number | undefined
  const count = (): number => {
    tokens ??= countTokens(text, view.tokenizer.name)
    return tokens
  }
  return { ...offer, text, notes, tokens: count }
}

/** The best draft among the choices that can be written; the earlier wins a tie. If none can, the first refusal. */
export function bestDraft<Choice, Result extends Draft>(
  ranks: Choice[][],
  write: (choice: Choice) => Result,
  isBetter: (draft: Result, best: Result) => boolean = (draft, best) => draft.tokens() < best.tokens(),
): Result {
  let refusal: Problem | undefined
  for (const rank of ranks) {
    let best: Result | undefined
    for (const choice of rank) {
      try {
        const draft = write(choice)
        if (!best || isBetter(draft, best)) best = draft
      } catch (error) {
        if (!(error instanceof Problem)) throw error
        refusal ??= error
      }
    }
    if (best) return best
  }
  throw refusal
}
