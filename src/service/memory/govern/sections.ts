import { escapeSegment } from '../../../engine/core/path'
import { getOwn, isObject, type Value } from '../../../engine/core/value'
import { countTokens } from '../../../engine/tokens/count'
import { writeToon } from '../../../engine/toon/write'
import { type Nature, sectionAt } from '../natures'
import { DIARY_DENSITY, densityOf, type Signals, signalsOf, traitsOf } from './density'
import { countEntries, entriesOf } from './entries'

/** The share of entries that give orders, from which a section is taken for a policy. */
const POLICY_SHARE = 0.4
const POLICY_NAME = /(rules|polic(y|ies)|guardrails)$/i

/** One row of the audit's report. */
export type Section = {
  ref: string
  nature: Nature
  inferred: boolean
  tokens: number
  entries: number
  density: number
  signals: Signals
}

/**
 * The path of each section: the document's own keys, and whatever deeper part has a nature. Without
 * keys, it is one section.
 */
export function sectionPaths(document: Value, natures: Map<string, Nature>): string[] {
  if (!isObject(document)) {
    return ['']
  }
  const keys = Object.keys(document).filter((key) => key !== '_lenses' && key !== '_natures')
  return [...new Set([...keys.map((key) => escapeSegment(key) || '/'), ...natures.keys()])]
}

/**
 * Scores one section; its declared nature does not affect the score.
 * `earlierSizes` are its numbers of entries in the revisions before, oldest first.
 */
export function scoreSection(
  doc: string,
  document: Value,
  path: string,
  declared: Nature | undefined,
  earlierSizes: number[],
): Section & { diaryEntries: number } {
  const value = sectionAt(document, path)?.value ?? null
  const entries = entriesOf(value).map(traitsOf)
  const count = countEntries(value)
  const signals = signalsOf(entries, [...earlierSizes, count])
  const density = densityOf(signals, count)
  return {
    ref: path ? `${doc}#${path}` : doc,
    nature: declared ?? inferNature(value, path, density, signals),
    inferred: !declared,
    tokens: countTokens(writeToon(value)),
    entries: count,
    density,
    signals,
    diaryEntries: entries.filter(({ isDiary }) => isDiary).length,
  }
}

/** Never `ledger`: nothing in the text shows that it must only grow. */
function inferNature(
  value: Value,
  path: string,
  density: number,
  { prescriptive }: Signals,
): Nature {
  if (density >= DIARY_DENSITY) {
    return 'journal'
  }
  if (prescriptive >= POLICY_SHARE || POLICY_NAME.test(path)) {
    return 'policy'
  }
  const ids = Array.isArray(value)
    ? value.map((row) => (isObject(row) ? getOwn(row, 'id') : undefined))
    : []
  const hasUniqueIds =
    ids.length > 1 && !ids.includes(undefined) && new Set(ids).size === ids.length
  return hasUniqueIds ? 'registry' : 'knowledge'
}
