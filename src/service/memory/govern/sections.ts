import { escapeSegment } from '../../../engine/core/path'
import { getOwn, isObject, type Value } from '../../../engine/core/value'
import { countTokens } from '../../../engine/tokens/count'
import { writeToon } from '../../../engine/toon/write'
import { type Nature, sectionAt } from '../natures'
import { DIARY_DENSITY, densityOf, readEntry, type Signals, signalsOf } from './density'
import { countEntries, entriesOf } from './entries'

export type Section = {
  ref: string
  nature: Nature
  inferred: boolean
  tokens: number
  entries: number
  density: number
  signals: Signals
}

/** The path of each section: the document's own keys, and whatever deeper part has a nature. Without keys, it is one section. */
export function sectionPaths(document: Value, natures: Map<string, Nature>): string[] {
  if (!isObject(document)) {
    return ['']
  }
  const keys = Object.keys(document).filter((key) => key !== '_lenses' && key !== '_natures')
  return [...new Set([...keys.map((key) => escapeSegment(key) || '/'), ...natures.keys()])]
}

/** `earlierSizes` are its numbers of entries in the revisions before, oldest first. The score takes no notice of `declared`. */
export function scoreSection(
  doc: string,
  document: Value,
  path: string,
  declared: Nature | undefined,
  earlierSizes: number[],
): Section & { diaryEntries: number } {
  const value = sectionAt(document, path)?.value ?? null
  const [entries, count] = [entriesOf(value).map(readEntry), countEntries(value)]
  const signals = signalsOf(entries, [...earlierSizes, count])
  const density = densityOf(signals, count)
  return {
    ref: path ? `${doc}#${path}` : doc,
    nature: declared ?? infer(value, path, density, signals),
    inferred: !declared,
    tokens: countTokens(writeToon(value)),
    entries: count,
    density,
    signals,
    diaryEntries: entries.filter(({ isDiary }) => isDiary).length,
  }
}

/** Never `ledger`: nothing in the text shows that it must only grow. */
function infer(value: Value, path: string, density: number, { prescriptive }: Signals): Nature {
  if (density >= DIARY_DENSITY) {
    return 'journal'
  }
  if (prescriptive >= 0.4 || /(rules|polic(y|ies)|guardrails)$/i.test(path)) {
    return 'policy'
  }
  const ids = Array.isArray(value)
    ? value.map((row) => (isObject(row) ? getOwn(row, 'id') : undefined))
    : []
  return ids.length > 1 && !ids.includes(undefined) && new Set(ids).size === ids.length
    ? 'registry'
    : 'knowledge'
}
