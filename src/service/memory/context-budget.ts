import { Problem } from '../../engine/core/problem'
import type { Value } from '../../engine/core/value'
import { writeJson } from '../../engine/formats/json'
import type { CutPart, CutTo } from './context-cut'
import type { Resolved } from './reference'

/** Up to this budget a try is cheap, so each reference is tried on its own. */
const SMALL_BUDGET_TOKENS = 4000

/** Past this many, the matches of a wildcard that were left out share one row of `_omitted`. */
const MAX_LISTED_MATCHES = 10
/** The first cut that fits takes most of the room, so few are worth trying. */
const MAX_CUT_REFERENCES = 5
/** Few texts average more than this for each token. */
const MAX_CHARACTERS_PER_TOKEN = 12
/** The search for a cut ends once it is within this share of the longest that fits. */
const CUT_PRECISION = 0.02

/**
 * What `_omitted` says of a reference that was left out or cut. Its tokens are what it costs alone
 * and whole. `matches` counts those of a wildcard.
 */
export type OmittedReference = { ref: string; tokens: number; matches?: number } & Partial<CutPart>

export interface Counted {
  tokens: number
}

export interface ContextWriter<Text extends Counted> {
  context(included: Resolved[], omitted: OmittedReference[]): Text
  /** The tokens of a value on its own. */
  count(value: Value): number
  /** Given only if references may be cut. */
  cutterOf?(reference: Resolved): CutTo
}

type Cuts = Map<Resolved, ReturnType<CutTo>>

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
  const choose = (included: Resolved[], cuts: Cuts = new Map()): Choice<Text> => {
    const shown = references.flatMap((reference) => {
      const cut = cuts.get(reference)
      if (cut) {
        return { ...reference, value: cut.value }
      }
      return included.includes(reference) ? reference : []
    })
    const cutParts = [...cuts].flatMap(([reference, { parts }]) =>
      parts.map((part) => ({ ref: reference.ref, tokens: costOf(reference), ...part })),
    )
    const leftOut = references.filter((each) => !included.includes(each) && !cuts.has(each))
    return { included, text: writer.context(shown, [...cutParts, ...listLeftOut(leftOut, costOf)]) }
  }

  const { text, included } =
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
    const { cutterOf } = writer
    const leftOut = references.filter((reference) => !included.includes(reference))
    const write = (cuts: Cuts): Text => choose(included, cuts).text
    return (cutterOf && addCuts(leftOut, budget, cutterOf, write)) ?? text
  }
  const smallest = Math.min(text.tokens, complete.tokens)
  const detail = `${budget} tokens cannot hold even the guardrails and the list of what was left out. The smallest budget that would is ${smallest}.`
  throw new Problem('budget-too-small', detail, { min_tokens: smallest })
}

function listLeftOut(
  leftOut: Resolved[],
  costOf: (reference: Resolved) => number,
): OmittedReference[] {
  const groups = new Map<string, Resolved[]>()
  for (const reference of leftOut) {
    const name = reference.pattern ?? reference.ref
    groups.set(name, [...(groups.get(name) ?? []), reference])
  }
  return [...groups].flatMap(([pattern, group]): OmittedReference[] => {
    const rows = group.map((reference) => ({ ref: reference.ref, tokens: costOf(reference) }))
    const tokens = rows.reduce((sum, row) => sum + row.tokens, 0)
    return rows.length > MAX_LISTED_MATCHES
      ? [{ ref: pattern, tokens, matches: rows.length }]
      : rows
  })
}

/** Gives the room that is left to the references that did not fit. Undefined if no cut fits. */
function addCuts<Text extends Counted>(
  leftOut: Resolved[],
  budget: number,
  cutterOf: (reference: Resolved) => CutTo,
  write: (cuts: Cuts) => Text,
): Text | undefined {
  let best: { cuts: Cuts; text: Text } | undefined
  for (const reference of leftOut.slice(0, MAX_CUT_REFERENCES)) {
    const cutTo = cutterOf(reference)
    const earlier = best?.cuts ?? []
    const tryLength = (length: number): boolean => {
      const cuts: Cuts = new Map([...earlier, [reference, cutTo(length)]])
      const text = write(cuts)
      if (text.tokens <= budget) {
        best = { cuts, text }
      }
      return text.tokens <= budget
    }
    if (!tryLength(0)) {
      continue
    }
    let fits = 0
    let over = budget * MAX_CHARACTERS_PER_TOKEN
    while (over - fits > Math.max(fits * CUT_PRECISION, 1)) {
      const middle = Math.floor((fits + over) / 2)
      if (tryLength(middle)) {
        fits = middle
      } else {
        over = middle
      }
    }
  }
  return best?.text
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
