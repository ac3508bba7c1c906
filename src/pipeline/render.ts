import type { Notes } from '../formats/format'
import type { Tokenizer } from '../tokens/tokenizer'
import { bestDraft, writeDraft } from './draft'
import type { Source } from './source'
import type { Offer, View } from './view'

export interface Savings {
  tokens: number
  baseline: number
  tokenizer: Tokenizer
}

export interface Rendered extends Offer {
  text: string
  notes: Notes
  savings: Savings | undefined
}

/** The one pipeline, from a value that has been read to a counted answer. */
export function render(source: Source, view: View): Rendered {
  const { tokenizer } = view
  const draft = bestDraft(view.offers, (offer) => writeDraft(source.value, offer, view))
  return {
    format: draft.format,
    mediaType: draft.mediaType,
    text: draft.text,
    notes: [...source.notes, ...draft.notes],
    savings: view.counts ? { tokens: draft.tokens(), baseline: source.baseline(tokenizer.name), tokenizer } : undefined,
  }
}
