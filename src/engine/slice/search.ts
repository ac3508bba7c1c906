import { isContainer, type Value } from '../core/value'

/** Tests whether a row holds the text in any value, at any depth and in any case. */
export function searcher(text: string): (row: Value) => boolean {
  const wanted = foldCase(text)
  const holds = (value: Value): boolean => {
    if (isContainer(value)) {
      return Object.values(value).some(holds)
    }
    const spelt = foldCase(String(value))
    // Otherwise a search for "Al" would find every row that has a `false`.
    const mustMatchWhole = value === null || typeof value === 'boolean'
    return mustMatchWhole ? spelt === wanted : spelt.includes(wanted)
  }
  return holds
}

/** Lower case alone would tell σ from ς, and ß from ss. */
function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase()
}
