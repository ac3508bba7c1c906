import { countTokens } from '../tokens/count'

const MIN_LENGTH = 16
const MAX_SEGMENTS = 12

export interface Prefixes {
  /** The prefix chosen for each string that has one. What follows it never begins with a digit. */
  of: Map<string, string>
  gain: number
}

/** Chooses prefixes worth stating once, among strings with their numbers of uses. They end before `/ ? = :`. */
export function sharedPrefixes(
  uses: Map<string, number>,
  refTokens: number,
  entryTokens: number,
): Prefixes {
  const prefixes: Prefixes = { of: new Map(), gain: 0 }
  const separator = /[/?=:]/g
  const usesOf = (texts: string[]): number => texts.reduce((sum, text) => sum + uses.get(text)!, 0)

  /** `texts` share their first `length` characters, and those of them with no better prefix save `covered` tokens. */
  function descend(texts: string[], length: number, covered: number, depth: number): void {
    const branches = new Map<string, string[]>()
    for (const text of depth < MAX_SEGMENTS ? texts : []) {
      separator.lastIndex = length + 1
      const end = separator.exec(text)?.index
      if (end === undefined) {
        continue
      }
      const segment = text.slice(length, end)
      const branch = branches.get(segment)
      if (branch) {
        branch.push(text)
      } else {
        branches.set(segment, [text])
      }
    }
    const longer = [...branches].filter(([, branch]) => branch.length > 1)
    let saved = covered
    const isFork = longer[0]?.[1].length !== texts.length
    if (isFork && length >= MIN_LENGTH / 2) {
      const prefix = texts[0]!.slice(0, length)
      const tokens = countTokens(prefix)
      const gain = usesOf(texts) * (tokens - refTokens - covered) - tokens - entryTokens
      if (gain > 0) {
        for (const text of texts) {
          prefixes.of.set(text, prefix)
        }
        prefixes.gain += gain
        saved = tokens - refTokens
      }
    }
    for (const [segment, branch] of longer) {
      descend(branch, length + segment.length, saved, depth + 1)
    }
  }

  descend(
    [...uses.keys()].filter((text) => text.length >= MIN_LENGTH),
    0,
    0,
    0,
  )
  return prefixes
}
