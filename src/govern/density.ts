import type { Entry } from './entries'

// The heuristic of docs/governance.md. Change both together.

/** Each from 0 to 1. */
export type Signals = { dated: number; narrative: number; repeats: number; growth: number; prescriptive: number }

export const DIARY_DENSITY = 6.5

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?'
const DATE = new RegExp(
  String.raw`(?<!\d)(?:(?:19|20)\d\d[-/._]\d\d?[-/._]\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?)?|\d\d?[/.]\d\d?[/.](?:19|20)\d\d|\b${MONTH} \d\d?\b|\d\d? ${MONTH}\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\b(?:day|week|session) #?\d+)`,
  'i',
)
const PAST =
  '(?:[a-z]{2,}[a-df-z]ed|ran|found|wrote|rewrote|made|took|got|went|saw|spent|met|broke|built|rebuilt|sent|had|did|was|were|told|thought|gave|left|lost|kept|began|came|spoke|forgot|agreed)'
const PERSONAL = new RegExp(
  String.raw`\b(?:(?:I|we|he|she|they|user) (?:\w+ly |then |also |just |have |had )?${PAST}|today|yesterday|this (?:morning|afternoon|week)|last (?:night|week)|turn(?:s|ed) out)\b`,
  'i',
)
const OPENS_IN_PAST = new RegExp(String.raw`(?:^|[.;:] |\d )(?:(?:then|finally|also|just) )?${PAST} \S+ \S`, 'i')
const PRESCRIPTIVE =
  /\b(?:must|never|always|should|shall|do not|don't|may not|is required)\b|^(?:use|keep|prefer|avoid|ask|run|write|check|name|require|ensure|treat|make|say|quote|do|only|no|every|all) /i

export function isDiaryEntry(entry: Entry): boolean {
  return isNarrative(entry) && (entry.some((cell) => PERSONAL.test(cell)) || dateOf(entry) !== undefined)
}

/** `sizes` are the section's numbers of entries over its last revisions, oldest first. */
export function signalsOf(entries: Entry[], sizes: number[]): Signals {
  const share = (count: number): number => (entries.length === 0 ? 0 : Math.round((100 * count) / entries.length) / 100)
  const dates = entries.flatMap((entry) => dateOf(entry) ?? [])
  // One date on every row is when a policy took effect, not a diary.
  const variety = Math.min(1, (new Set(dates.map(({ text }) => text)).size - 0.75) / 2)
  const steps = sizes.slice(1).map((size, index) => size > sizes[index]!)
  return {
    dated: share(dates.reduce((sum, { weight }) => sum + weight, 0) * Math.max(variety, 0)),
    narrative: share(entries.filter(isNarrative).length),
    repeats: share(countRepeats(entries)),
    growth: Math.round((100 * steps.filter(Boolean).length) / 3) / 100,
    prescriptive: share(
      entries.filter((entry) => !isNarrative(entry) && entry.some((cell) => PRESCRIPTIVE.test(cell))).length,
    ),
  }
}

export function densityOf({ dated, narrative, repeats, growth, prescriptive }: Signals, entryCount: number): number {
  const unexplained =
    (1 - 0.7 * dated) * (1 - 0.85 * Math.min(1, 1.25 * narrative)) * (1 - 0.25 * repeats) * (1 - 0.3 * growth)
  return Math.round(100 * (1 - unexplained) * (1 - 0.6 * prescriptive) * Math.min(1, entryCount / 3)) / 10
}

function isNarrative(entry: Entry): boolean {
  return entry.some((cell) => PERSONAL.test(cell) || (OPENS_IN_PAST.test(cell) && !PRESCRIPTIVE.test(cell)))
}

/** A diary's entry begins with its date; a registry's row has one somewhere. */
function dateOf(entry: Entry): { text: string; weight: number } | undefined {
  for (const [index, cell] of entry.entries()) {
    const found = DATE.exec(cell)
    if (!found) continue
    const leads = found.index < 12 && entry.slice(0, index).every((before) => /^[a-z]{0,8}[-_#]?\d+$/i.test(before))
    return { text: found[0], weight: leads ? 1 : 0.4 }
  }
  return undefined
}

/** Entries that share at least 70% of their words with one of the five before. */
function countRepeats(entries: Entry[]): number {
  const words = entries.map(
    (entry) =>
      new Set(
        entry
          .join(' ')
          .toLowerCase()
          .match(/\p{L}{2,}/gu),
      ),
  )
  const areAlike = (a: Set<string>, b: Set<string>): boolean =>
    a.size >= 3 && [...a].filter((word) => b.has(word)).length >= 0.7 * Math.max(a.size, b.size)
  return words.filter((own, index) => words.slice(Math.max(index - 5, 0), index).some((other) => areAlike(own, other)))
    .length
}
