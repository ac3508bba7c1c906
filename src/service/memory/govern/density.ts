import { dateOf, type EntryDate } from './dates'
import type { Entry } from './entries'
import { givesOrder, isNarrative, isPersonal } from './wording'

// The heuristic of docs/governance.md. Change both together.

/** Each from 0 to 1. */
export type Signals = {
  dated: number
  narrative: number
  repeats: number
  growth: number
  prescriptive: number
}

export const DIARY_DENSITY = 6.5

/** What a date counts for when it does not open its entry. */
const INNER_DATE = 0.4

/** What the signals need to know of one entry. */
export interface Reading {
  date: EntryDate | undefined
  narrates: boolean
  prescribes: boolean
  isDiary: boolean
  words: Set<string>
}

export function readEntry(entry: Entry): Reading {
  const texts = entry.map(({ text }) => text)
  const date = dateOf(entry)
  const narrates = texts.some(isNarrative)
  return {
    date,
    narrates,
    prescribes: !narrates && texts.some((text) => givesOrder(text, date?.leads ?? false)),
    isDiary: narrates && (date !== undefined || texts.some(isPersonal)),
    words: new Set(
      texts
        .join(' ')
        .toLowerCase()
        .match(/\p{L}{2,}/gu),
    ),
  }
}

/** `sizes` are the section's numbers of entries over its last revisions, oldest first. */
export function signalsOf(entries: Reading[], sizes: number[]): Signals {
  const share = (count: number): number =>
    entries.length === 0 ? 0 : Math.round((100 * count) / entries.length) / 100
  const dates = entries.flatMap(({ date }) => date ?? [])
  // One date on every row is when a policy took effect, not a diary.
  const variety = Math.min(1, (new Set(dates.map(({ text }) => text)).size - 0.75) / 2)
  const steps = sizes.slice(1).map((size, index) => size > sizes[index]!)
  return {
    dated: share(
      dates.reduce((sum, { leads }) => sum + (leads ? 1 : INNER_DATE), 0) * Math.max(variety, 0),
    ),
    narrative: share(entries.filter(({ narrates }) => narrates).length),
    repeats: share(countRepeats(entries.map(({ words }) => words))),
    growth: Math.round((100 * steps.filter(Boolean).length) / 3) / 100,
    prescriptive: share(entries.filter(({ prescribes }) => prescribes).length),
  }
}

export function densityOf(
  { dated, narrative, repeats, growth, prescriptive }: Signals,
  entryCount: number,
): number {
  const unexplained =
    (1 - 0.7 * dated) *
    (1 - 0.85 * Math.min(1, 1.25 * narrative)) *
    (1 - 0.25 * repeats) *
    (1 - 0.3 * growth)
  return (
    Math.round(100 * (1 - unexplained) * (1 - 0.6 * prescriptive) * Math.min(1, entryCount / 2.5)) /
    10
  )
}

/** Entries that share at least 70% of their words with one of the five before. */
function countRepeats(words: Set<string>[]): number {
  const areAlike = (a: Set<string>, b: Set<string>): boolean =>
    a.size >= 3 && [...a].filter((word) => b.has(word)).length >= 0.7 * Math.max(a.size, b.size)
  return words.filter((own, index) =>
    words.slice(Math.max(index - 5, 0), index).some((other) => areAlike(own, other)),
  ).length
}
