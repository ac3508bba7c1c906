/** Up to this length, the memory that `String.replace` takes does not matter. */
const SHORT_TEXT_LENGTH = 32_768
const PIECES_PER_CHUNK = 8192

/** As for `String.replace`: it is given the match, its groups, and then its offset. */
type Replacer = Exclude<Parameters<string['replace']>[1], string>

/**
 * `String.replace` with a global pattern, for users' text of any length. V8 holds about 64 bytes
 * for each match until the end, so one 4 MB string of escapes would take all of a Worker's memory.
 * A `replacement` that is text must hold no `$`.
 */
export function replaceEvery(
  text: string,
  pattern: RegExp,
  replacement: string | Replacer,
): string {
  if (text.length <= SHORT_TEXT_LENGTH) {
    return text.replace(pattern, replacement as Replacer)
  }
  const replace: Replacer = typeof replacement === 'string' ? () => replacement : replacement
  const chunks: string[] = []
  let pieces: string[] = []
  let at = 0
  for (const match of text.matchAll(pattern)) {
    const [matched, ...groups] = match
    pieces.push(text.slice(at, match.index))
    pieces.push(replace(matched, ...groups, match.index))
    at = match.index + matched.length
    if (pieces.length >= PIECES_PER_CHUNK) {
      chunks.push(pieces.join(''))
      pieces = []
    }
  }
  return [...chunks, ...pieces, text.slice(at)].join('')
}
