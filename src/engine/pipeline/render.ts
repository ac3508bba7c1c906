import { MAX_OUTPUT_BYTES } from '../core/limits'
import { Problem } from '../core/problem'
import type { Value } from '../core/value'
import type { Notes } from '../formats/format'
import { formatNamed } from '../formats/formats'
import { writeJson } from '../formats/json'
import type { Omission } from '../slice/cut'
import { outlineOf, outlineValue } from '../slice/outline'
import { applySlice, type Sliced } from '../slice/slice'
import { countTokens } from '../tokens/count'
import type { Tokenizer } from '../tokens/tokenizer'
import { budgetTooSmall, type Fitted, fitBudget } from './budget'
import { cheapestDraft, type Draft } from './draft'
import type { Source } from './source'
import type { Offer, View } from './view'

/** The tokens of an answer, and those of its input. */
export interface Savings {
  tokens: number
  baseline: number
  tokenizer: Tokenizer
}

/** A finished answer, with all that a host may have to say about it. */
export interface Rendered extends Offer {
  text: string
  isPacked: boolean
  notes: Notes
  savings: Savings | undefined
  rowsTotal: number | undefined
  unknownFields: string[]
  omitted: Omission[]
}

/** Takes data that has been read to an answer: slice, pack, fit the budget, write, count. */
export function render(
  source: Source,
  view: View,
  sliced = applySlice(source.value, view.slice),
): Rendered {
  const { tokenizer } = view
  const { draft, omitted } = view.outline
    ? writeOutline(sliced.value, view)
    : writeData(sliced, view)
  return {
    format: draft.format,
    mediaType: draft.mediaType,
    text: draft.text,
    isPacked: draft.isPacked,
    notes: [...source.notes, ...draft.notes],
    savings: view.counts
      ? { tokens: draft.tokens(), baseline: source.baseline(tokenizer.name), tokenizer }
      : undefined,
    rowsTotal: sliced.rowsTotal,
    unknownFields: sliced.unknownFields,
    omitted,
  }
}

function writeData(sliced: Sliced, view: View): Fitted {
  const { maxTokens } = view
  let wholeTokens: number
  try {
    const draft = cheapestDraft(sliced.value, view)
    if (maxTokens === undefined || draft.tokens() <= maxTokens) {
      return { draft, omitted: [] }
    }
    wholeTokens = draft.tokens()
  } catch (error) {
    // Data that is too large to write whole may still fit once rows are dropped.
    if (maxTokens === undefined || !(error instanceof Problem) || error.code !== 'too-large') {
      throw error
    }
    // Its cost is unknown. The search only needs a figure that is well over the budget.
    wholeTokens = Math.max(MAX_OUTPUT_BYTES, 2 * maxTokens)
  }
  const offers = view.offers.map((rank) => rank.filter(({ format }) => formatNamed(format).nests))
  if (offers.every((rank) => rank.length === 0)) {
    const detail = `The answer takes ${wholeTokens} tokens, and this format has no place to say that rows were left out.`
    throw new Problem('not-acceptable', detail, {
      hint: 'Page with limit= and offset=, or ask for TOON or JSON.',
    })
  }
  return fitBudget(sliced, maxTokens, wholeTokens, (value) =>
    cheapestDraft(value, { ...view, offers }),
  )
}

/** An outline cannot be paged, so under a budget it lists fewer paths and says so itself. */
function writeOutline(value: Value, view: View): Fitted {
  const outline = outlineOf(value, (part) => countTokens(writeJson(part), view.tokenizer.name))
  let smallest = Number.POSITIVE_INFINITY
  for (let count = outline.paths.length; count > 0; count--) {
    const draft: Draft = cheapestDraft(outlineValue(outline, count), view)
    if (view.maxTokens === undefined || draft.tokens() <= view.maxTokens) {
      return { draft, omitted: [] }
    }
    smallest = Math.min(smallest, draft.tokens())
  }
  throw budgetTooSmall(view.maxTokens ?? 0, smallest)
}
