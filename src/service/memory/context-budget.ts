import { Problem } from '../../engine/core/problem'
import type { Value } from '../../engine/core/value'
import { writeJson } from '../../engine/formats/json'
import type { Resolved } from './reference'

/** Up to this budget a try is cheap, so each reference is tried on its own. */
const SMALL_BUDGET_TOKENS = 4000

/** What `_omitted` says of a reference that was left out: its tokens are what it costs alone. */
export type OmittedReference = { ref: string; tokens: number }

export interface Counted {
  tokens: number
}

export interface ContextWriter<Text extends Counted> {
  context(included: Resolved[], omitted: OmittedReference[]): Text
  /** The tokens of a value on its own. */
  count(value: Value): number
}

/** The references that are included, and the text that they make. */
interface Choice<Text> {
  included: Resolved[]
  text: Text
}

/**
 * Writes as many of the references as fit, each whole, with priority to the earlier ones. Token
 * counts do not add up across references, so each try is written whole, and tries are kept few.
 */
export function fitContext<Text extends Counted>(
  references: Resolved[],
  budget: number,
  writer: ContextWriter<Text>,
): Text {
  const complete = writer.context(references, [])
  if (complete.tokens <= budget) {
    return complete
  }
  const costs = new Map<Resolved, number>()
  const costOf = (reference: Resolved): number => {
    const cost = costs.get(reference) ?? writer.count({ [reference.ref]: reference.value })
    costs.set(reference, cost)
    return cost
  }
  const choose = (included: Resolved[]): Choice<Text> => {
    const omitted = references
      .filter((reference) => !included.includes(reference))
      .map((reference) => ({ ref: reference.ref, tokens: costOf(reference) }))
    return { included, text: writer.context(included, omitted) }
  }

  const { text } =
    budget <= SMALL_BUDGET_TOKENS
      ? tryEach(references, budget, choose, costOf)
      : fillUp(
          longestStart(references, budget, complete, choose),
          references,
          budget,
          choose,
          costOf,
        )
  if (text.tokens <= budget) {
    return text
  }
  const smallest = Math.min(text.tokens, complete.tokens)
  const detail = `${budget} tokens cannot hold even the guardrails and the list of what was left out. The smallest budget that would is ${smallest}.`
  throw new Problem('budget-too-small', detail, { min_tokens: smallest })
}

function tryEach<Text extends Counted>(
  references: Resolved[],
  budget: number,
  choose: (included: Resolved[]) => Choice<Text>,
  costOf: (reference: Resolved) => number,
): Choice<Text> {
  let best = choose([])
  for (const reference of references.filter((each) => costOf(each) <= budget)) {
    const next = choose([...best.included, reference])
    if (next.text.tokens <= budget) {
      best = next
    }
  }
  return best
}

/** The most leading references that fit, found by interpolating on their lengths as JSON. */
function longestStart<Text extends Counted>(
  references: Resolved[],
  budget: number,
  complete: Text,
  choose: (included: Resolved[]) => Choice<Text>,
): Choice<Text> {
  const lengths = [0]
  for (const { value } of references) {
    lengths.push((lengths.at(-1) ?? 0) + writeJson(value).length)
  }
  let best: Choice<Text> | undefined
  let fits = { count: 0, tokens: 0 }
  let over = { count: references.length, tokens: complete.tokens }
  while (over.count - fits.count > 1) {
    const from = lengths[fits.count] ?? 0
    const share = (budget - fits.tokens) / (over.tokens - fits.tokens)
    const target = from + share * ((lengths[over.count] ?? 0) - from)
    const guess = lengths.findLastIndex((length) => length <= target)
    const count = Math.min(Math.max(guess, fits.count + 1), over.count - 1)
    const next = choose(references.slice(0, count))
    if (next.text.tokens <= budget) {
      best = next
      fits = { count, tokens: next.text.tokens }
    } else {
      over = { count, tokens: next.text.tokens }
    }
  }
  return best ?? choose([])
}

/** Adds the later references whose own costs fit in the room that is left. */
function fillUp<Text extends Counted>(
  start: Choice<Text>,
  references: Resolved[],
  budget: number,
  choose: (included: Resolved[]) => Choice<Text>,
  costOf: (reference: Resolved) => number,
): Choice<Text> {
  let room = budget - start.text.tokens
  let added: Resolved[] = []
  // The one just after the start is known not to fit.
  for (const reference of references.slice(start.included.length + 1)) {
    if (costOf(reference) <= room) {
      added.push(reference)
      room -= costOf(reference)
    }
  }
  // Together they can cost more than apart, if they change the cheapest form.
  for (; added.length > 0; added = added.slice(0, added.length >> 1)) {
    const next = choose([...start.included, ...added])
    if (next.text.tokens <= budget) {
      return next
    }
  }
  return start
}
