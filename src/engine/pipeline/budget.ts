import { Problem } from '../core/problem'
import { isObject, type Value } from '../core/value'
import { type Cut, Cutter, type Omission } from '../slice/cut'
import type { Sliced } from '../slice/slice'
import type { Draft } from './draft'

/** A large answer is taken once it fills this much of its budget: each further try costs a whole encode. */
const FULL_ENOUGH = 0.97
const SMALL_BUDGET_TOKENS = 4000

export interface Fitted {
  draft: Draft
  omitted: Omission[]
}

/**
 * Drops rows until the text fits. Token counts do not add up across pieces, so each try is written and counted whole.
 * `wholeTokens` is the cost of the uncut value.
 */
export function fitBudget(
  sliced: Sliced,
  maxTokens: number,
  wholeTokens: number,
  write: (value: Value) => Draft,
): Fitted {
  const cutter = new Cutter(sliced)
  const oversize = (cutter.weight * maxTokens) / wholeTokens
  const tried = new Map<string, Draft>()
  const attempt = (level: number): Fitted & { level: number; tokens: number } => {
    const cut = cutter.cutTo(level, oversize)
    const signature = JSON.stringify(cut.omitted)
    // Only the two ends of the search can come up again.
    if (tried.size > 3) {
      tried.delete(tried.keys().next().value!)
    }
    const draft = tried.get(signature) ?? write(withNotice(cut))
    tried.delete(signature)
    tried.set(signature, draft)
    return { draft, omitted: cut.omitted, level, tokens: draft.tokens() }
  }

  if (cutter.cutTo(0, oversize).omitted.length === 0) {
    throw budgetTooSmall(maxTokens, wholeTokens)
  }
  let fits = attempt(0)
  if (fits.tokens > maxTokens) {
    throw budgetTooSmall(maxTokens, Math.min(fits.tokens, wholeTokens))
  }
  let over = { level: cutter.weight, tokens: wholeTokens }
  const aim =
    maxTokens > SMALL_BUDGET_TOKENS ? (maxTokens * (1 + FULL_ENOUGH)) / 2 : maxTokens + 0.5
  for (let step = 0; over.level - fits.level > 1; step++) {
    if (maxTokens > SMALL_BUDGET_TOKENS && fits.tokens >= FULL_ENOUGH * maxTokens) {
      break
    }
    // Interpolation lands close at once on even rows; halving every third step bounds it on uneven ones.
    const share = step % 3 === 2 ? 0.5 : (aim - fits.tokens) / (over.tokens - fits.tokens)
    const next = attempt(
      Math.min(
        Math.max(Math.round(fits.level + share * (over.level - fits.level)), fits.level + 1),
        over.level - 1,
      ),
    )
    if (next.tokens <= maxTokens) {
      fits = next
    } else {
      over = next
    }
  }
  return fits
}

export function budgetTooSmall(maxTokens: number, smallest: number): Problem {
  const detail = `Even cut down to one row, with all that is not rows and the list of cuts, the answer does not fit in ${maxTokens} tokens. The smallest budget that would do is ${smallest}.`
  return new Problem('budget-too-small', detail, { min_tokens: smallest })
}

function withNotice({ value, omitted }: Cut): Value {
  if (omitted.length === 0) {
    return value
  }
  const body = isObject(value) && !Object.hasOwn(value, '_omitted') ? value : { items: value }
  return { ...body, _omitted: omitted }
}
