import { replaceEvery } from '../../../engine/core/replace'

// Text and questions are split into terms here, since SQLite's tokenizer takes a whole sentence of
// Chinese or Thai for one word. SQLite then stems English and drops Latin accents.

/** Keeps every character that `termsOf` keeps: marks are vowels in many scripts. */
export const FTS_TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* S*'"

/** Scripts that put no space between words, or between a word and its particle. */
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{scx=${script}}`)
  .join('')
const WORD_CHARACTER = '[\\p{L}\\p{N}\\p{M}]'
const TERM = new RegExp(
  `([${WORD_CHARACTER}&&[${UNSPACED}]]+)|[\\p{L}\\p{N}][${WORD_CHARACTER}--[${UNSPACED}]]*|[\\p{So}\\p{Sc}]`,
  'gv',
)
const CAMEL_CASE_JOINT = /(?<=\p{Ll})(?=\p{Lu})/gu
const NOT_LATIN = /^[^\p{sc=Latin}\p{N}]+$/u
/** A word that SQLite cannot stem is matched without its last letters, if this many remain. */
const MIN_STEM_LENGTH = 4
const ENDING_LENGTH = 2

/** These are rare in notes, so ranking would take them for the point of a question. */
const QUESTION_WORDS = new Set(
  `a about an and any are as at be been by can could did do does for from had has have how i if in
  is it its me much many my of on or our s should that the their there this to us was we were what
  when where which who whom whose why will with would you your`.split(/\s+/),
)

/** The terms of a text, in order and in lower case. */
export function termsOf(text: string): string[] {
  const terms: string[] = []
  for (const [word, unspaced] of text.normalize('NFKC').toLowerCase().matchAll(TERM)) {
    if (!unspaced) {
      terms.push(word)
      continue
    }
    let previous = ''
    for (const character of unspaced) {
      if (previous) {
        terms.push(previous + character)
      }
      terms.push(character)
      previous = character
    }
  }
  return terms
}

/** A text as the index holds it. `maxRetries` is found by that name, and by `retries`. */
export function indexedText(text: string): string {
  const compounds = text.match(/\p{L}+/gu)?.filter((word) => /\p{Ll}\p{Lu}/u.test(word)) ?? []
  const parts = replaceEvery(compounds.join(' '), CAMEL_CASE_JOINT, ' ')
  return termsOf(`${text} ${parts}`).join(' ')
}

/** The distinct terms that a question is about. */
export function keyTermsOf(question: string): string[] {
  const terms = [...new Set(termsOf(question))]
  const keyTerms = terms.filter((term) => !QUESTION_WORDS.has(term))
  return keyTerms.length > 0 ? keyTerms : terms
}

/**
 * The FTS5 query for a question; empty if it has no terms. Each term is quoted and can hold no
 * quote itself, so nothing in a question acts as an operator.
 */
export function matchQuery(question: string): string {
  const alternatives = keyTermsOf(question).flatMap((term) => {
    const stem = stemOf(term)
    return stem ? [`"${term}"`, `"${stem}"*`] : [`"${term}"`]
  })
  // An address, a date or a name such as adr-4 ranks higher where its parts stand together.
  const phrases = question
    .split(/\s+/)
    .map(termsOf)
    .filter((terms) => terms.length > 1)
    .map((terms) => `"${terms.join(' ')}"`)
  return [...new Set([...alternatives, ...phrases])].join(' OR ')
}

function stemOf(term: string): string | undefined {
  const letters = [...term]
  if (letters.length < MIN_STEM_LENGTH || !NOT_LATIN.test(term)) {
    return undefined
  }
  return letters.slice(0, Math.max(MIN_STEM_LENGTH, letters.length - ENDING_LENGTH)).join('')
}
