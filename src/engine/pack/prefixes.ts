import { countTokens } from '../tokens/count'

/** Shorter strings are given no prefix, and a prefix is at least half as long as this. */
const MIN_LENGTH = 16
/** A prefix spans at most this many separators. */
const MAX_SEGMENTS = 12
const SEPARATOR = /[/?=:]/g

/** The prefixes chosen, and roughly the tokens that they save. */
export interface Prefixes {
  /** The prefix chosen for each string that has one. What follows it never begins with a digit. */
  byText: Map<string, string>
  gain: number
}

/**
 * Chooses prefixes worth stating once, among strings with their numbers of uses. They end before `/
 * ? = :`.
 */
export function sharedPrefixes(
  uses: Map<string, number>,
  refTokens: number,
  entryTokens: number,
): Prefixes {
  const prefixes: Prefixes = { byText: new Map(), gain: 0 }
  const usesOf = (texts: string[]): number =>
    texts.reduce((sum, text) => sum + (uses.get(text) ?? 0), 0)

  /**
   * Walks the texts as a trie of segments. They share their first `length` characters, and a
   * shorter prefix that is already chosen saves each of them `savedAbove` tokens.
   */
  function descend(texts: string[], length: number, savedAbove: number, depth: number): void {
    const branches = depth < MAX_SEGMENTS ? groupByNextSegment(texts, length) : []
    const sharedBranches = [...branches].filter(([, branch]) => branch.length > 1)
    let saved = savedAbove
    // Where all the texts go on alike, the longer prefix is the better one.
    const isFork = !sharedBranches.some(([, branch]) => branch.length === texts.length)
    if (isFork && length >= MIN_LENGTH / 2) {
      const prefix = (texts[0] as string).slice(0, length)
      const tokens = countTokens(prefix)
      const gain = usesOf(texts) * (tokens - refTokens - savedAbove) - tokens - entryTokens
      if (gain > 0) {
        for (const text of texts) {
          prefixes.byText.set(text, prefix)
        }
        prefixes.gain += gain
        saved = tokens - refTokens
      }
    }
    for (const [segment, branch] of sharedBranches) {
      descend(branch, length + segment.length, saved, depth + 1)
    }
  }

  const longTexts = [...uses.keys()].filter((text) => text.length >= MIN_LENGTH)
  descend(longTexts, 0, 0, 0)
  return prefixes
}

/**
 * Groups texts by what stands between `start` and the next separator. Those with none are left out.
 */
function groupByNextSegment(texts: string[], start: number): Map<string, string[]> {
  const groups = new Map<string, string[]>()
  for (const text of texts) {
    SEPARATOR.lastIndex = start + 1
    const end = SEPARATOR.exec(text)?.index
    if (end === undefined) {
      continue
    }
    const segment = text.slice(start, end)
    const group = groups.get(segment)
    if (group) {
      group.push(text)
    } else {
      groups.set(segment, [text])
    }
  }
  return groups
}
