import { createHash } from 'node:crypto'
import { replaceEvery } from '../core/replace'
import { COUNT_PLACEHOLDER } from './shapes'

const ESCAPE = /\\+(?:u([\da-f]{4})|([nrt])|([bf]))?/gi
const COUNT = new RegExp(String.raw`\[ ?#? ?(?:\d*|${COUNT_PLACEHOLDER}) ?:? ?[,|]? ?\]`, 'g')
const HASH_BATCH_LENGTH = 8192
const CONTROL_CHARACTERS: Record<string, string> = { b: '\b', f: '\f' }
const WORD = /[^\s"|:,{}]+|[{}]/g
const SYNTAX = /^(?:>?[-+]?|---|(?:`{3,}|~{3,})[\w-]*)$/

/**
 * A hash of the words of every key and value, in order. It reads bare text and knows nothing of the
 * rules or of the document's structure, so a fix that drops, adds, changes or reorders a word
 * cannot hide from it. Syntax is left out wherever it stands: white space, quotes, colons,
 * delimiters, escapes, counts, hyphens and fences.
 */
export function fingerprint(text: string): string {
  let plain = replaceEvery(text, ESCAPE, decodeEscape)
  plain = replaceEvery(plain, /\s{2,}|[^\S ]/g, ' ')
  plain = replaceEvery(plain, /(```|~~~) (?=toon\b)/g, (_opening, fence) => fence)
  plain = replaceEvery(plain, COUNT, ' ')
  const hash = createHash('sha256')
  let batch = ''
  for (const [word] of plain.matchAll(WORD)) {
    if (!SYNTAX.test(word)) {
      batch += `${word} `
    }
    if (batch.length > HASH_BATCH_LENGTH) {
      hash.update(batch)
      batch = ''
    }
  }
  return hash.update(batch).digest('hex')
}

/** `ESCAPE` ignores case for the sake of hex digits, so a letter such as the N of `\N` stays. */
function decodeEscape(_escape: string, hex?: string, space?: string, control = ''): string {
  if (hex) {
    return String.fromCharCode(Number.parseInt(hex, 16))
  }
  if (space) {
    return /[nrt]/.test(space) ? ' ' : space
  }
  return CONTROL_CHARACTERS[control] ?? control
}
