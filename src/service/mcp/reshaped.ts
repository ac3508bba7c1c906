// An answer that was packed, cut or wrapped for reading must not be stored in place of the data.
import { Problem } from '../../engine/core/problem'

const RESHAPED_TOON = /^(_packed: "?v\d|_omitted\[)/m

/** How a text's lines begin when they are given as rows, in each format. */
const LINES_AS_ROWS = [
  /^(items)?\[\d+\]\{n,text\}:/,
  /^(\{"items":)?\[?\{"n":\d+,"text":/,
  /^(\{"_packed":"|_packed: "?)v\d/,
  /^(items:\n +)?- "n": \d+\n +text: /,
  /^n[,\t]text\r?\n\d/,
]

/** The first key of a context, in TOON or JSON, whose value is a string. */
const CONTEXT_KEY = /^\{?"?([\w./-]+)(?:#[^\n]{0,220}?)?"?: ?"/

export function assertWholeToon(text: string): void {
  if (RESHAPED_TOON.test(text)) {
    throw notWhole()
  }
}

/** Only the start counts, so that a text may quote such an answer. */
export function assertWholeText(text: string, doc: string): void {
  // A text may begin with its own name and a colon, but hardly with an escaped line break too.
  const isContext = CONTEXT_KEY.exec(text)?.[1] === doc && /^[^\n]*\\n/.test(text)
  if (isContext || LINES_AS_ROWS.some((start) => start.test(text))) {
    throw notWhole()
  }
}

function notWhole(): Problem {
  return new Problem(
    'invalid-document',
    'This is a packed or shortened answer, not a whole document.',
    { hint: 'Use memory_patch, or load it again with `doc`, format="toon" and no max_tokens.' },
  )
}
