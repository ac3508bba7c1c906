import { MAX_OUTPUT_BYTES } from '../core/limits'
import { outputTooLarge, Problem } from '../core/problem'
import type { Value } from '../core/value'
import type { Notes } from '../formats/format'
import { formatNamed } from '../formats/formats'
import { looksPacked, packer } from '../pack/pack'
import { countTokens } from '../tokens/count'
import type { Offer, View } from './view'

/** One possible answer. Its tokens are counted when first asked for. */
export interface Draft extends Offer {
  text: string
  isPacked: boolean
  notes: Notes
  tokens(): number
}

/**
 * The cheapest way to write a value, packed or not, in the first rank of offers that can hold it.
 * The earlier and the plainer win a tie. If nothing can hold it, the first refusal is thrown.
 */
export function cheapestDraft(value: Value, view: View): Draft {
  const packed = view.pack === 'off' ? undefined : packer(value, view.pack)
  let refusal: Problem | undefined
  for (const rank of view.offers) {
    let best: Draft | undefined
    for (const offer of rank) {
      const layout = formatNamed(offer.format).packsAs
      const packedValue = layout && packed?.(layout)
      const forms = packedValue
        ? looksPacked(value)
          ? [packedValue]
          : [value, packedValue]
        : [value]
      for (const form of forms) {
        try {
          const draft = writeDraft(form, offer, view, form !== value)
          if (packed && !layout) {
            draft.notes.push(`pack does not apply to ${offer.format}`)
          }
          if (!best || draft.tokens() < best.tokens()) {
            best = draft
          }
        } catch (error) {
          if (!(error instanceof Problem)) {
            throw error
          }
          refusal ??= error
        }
      }
    }
    if (best) {
      return best
    }
  }
  throw refusal
}

function writeDraft(
  value: Value,
  { format, mediaType }: Offer,
  view: View,
  isPacked: boolean,
): Draft {
  const notes: Notes = []
  const text = formatNamed(format).write(value, view.style, notes)
  if (text.length * 3 > MAX_OUTPUT_BYTES && Buffer.byteLength(text) > MAX_OUTPUT_BYTES) {
    throw outputTooLarge()
  }
  let tokens: number | undefined
  const count = (): number => {
    tokens ??= countTokens(text, view.tokenizer.name)
    return tokens
  }
  return { format, mediaType, text, isPacked, notes, tokens: count }
}
