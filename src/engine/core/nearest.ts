import { quoted } from './text'

// These bound the work that one mistaken name can cause.
const COMPARED_CHARACTERS = 40
const COMPARED_NAMES = 2000

const SUGGESTED_NAMES = 20

/** A hint that names the known names nearest to a mistaken one. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const [best, ...others] = nearestNames(name, known, SUGGESTED_NAMES).map((near) => quoted(near))
  if (!best) {
    return 'There is nothing to choose from here.'
  }
  const alternatives = others.length > 0 ? ` Also here: ${others.join(', ')}.` : ''
  return `Did you mean ${best}?${alternatives}`
}

function nearestNames(name: string, known: Iterable<string>, count: number): string[] {
  const wanted = name.slice(0, COMPARED_CHARACTERS).toLowerCase()
  return [...known]
    .slice(0, COMPARED_NAMES)
    .map((candidate) => {
      const other = candidate.slice(0, COMPARED_CHARACTERS).toLowerCase()
      // Without the discount for length, short names would be nearest to everything.
      return {
        candidate,
        score: editDistance(wanted, other) / Math.max(wanted.length + other.length, 1),
      }
    })
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ candidate }) => candidate)
}

/** Insertions and deletions only, so that swapped letters stay near. */
export function editDistance(a: string, b: string): number {
  // row[j] is the distance from the part of `a` read so far to the first j characters of `b`.
  let row = Array.from({ length: b.length + 1 }, (_, index) => index)
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1]
    for (let j = 0; j < b.length; j++) {
      next.push(a[i] === b[j] ? row[j]! : Math.min(row[j + 1]!, next[j]!) + 1)
    }
    row = next
  }
  return row[b.length]!
}
