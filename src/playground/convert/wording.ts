// The API speaks of query options and routes. The page speaks of its own controls.

import type { Answer } from '../api'
import { labelOf } from './formats'

const CONTROLS: Record<string, string> = {
  from: 'Read as',
  charset: 'Encoding',
  format: 'Format',
  pack: 'Packing',
  path: 'Path',
  jq: 'jq',
  fields: 'Fields',
  max_tokens: 'Token budget',
}

/** These replace the API's hint for their codes. */
const HINTS: Record<string, string> = {
  'empty-body': 'Paste some data, or open a file.',
  'bad-encoding': 'Choose the file’s Encoding.',
  'unknown-format': 'Choose the format under Read as.',
  'wrong-format': 'Choose the format under Read as.',
  'lines-stripped': 'Give it a header line and at least one row, or change Read as.',
  'invalid-toon': 'Diagnostics lists every fault. If this is YAML, set Read as to YAML.',
  'invalid-document': 'Diagnostics lists what the schema wants.',
  'invalid-schema': 'Correct the JSON Schema, or empty its box.',
  'invalid-option': '',
  'invalid-jq': 'Correct the program in the jq box.',
  'jq-failed': 'Empty the jq box to see the data as it is.',
  'no-such-path': 'Correct Path, or empty it to see every path under Fields.',
  'unknown-field': 'Change the ticks under Fields.',
  'no-rows': 'Set Path to an array.',
  'ambiguous-path': 'In Path, pick the row by its index or by a unique column.',
  'budget-too-small': 'Raise Token budget, set a Path, or tick fewer Fields.',
  'not-acceptable': 'Choose another Format.',
  'unsafe-repair': 'Correct the text by hand.',
  unauthorized: 'Enter a valid API key at the top of the page.',
  'rate-limited': 'Wait a minute, or enter an API key.',
}

const PHRASES: [string | RegExp, string][] = [
  ['repair it with recount=true', 'tick “Accept fewer rows”'],
  ['name any other encoding with charset', 'choose any other under Encoding'],
  [/^pack does not apply/, 'Packing does not apply'],
  [/\b([Tt]he) body\b/g, '$1 input'],
  ['Add path= to see', 'Set Path to see'],
]

/** Text in double quotes is matched first and kept, because it is the user's own. */
const OPTION = /"(?:[^"\\]|\\.)*"|\b(from|charset|format|pack|path|fields|max_tokens)=([\w-]*)/g

/** A note or a diagnostic in the page's words. */
export function reword(text: string): string {
  let reworded = text
  for (const [phrase, replacement] of PHRASES) {
    reworded = reworded.replace(phrase, replacement)
  }
  return reworded.replace(OPTION, (match, name?: string, value?: string) => {
    if (!name) {
      return match
    }
    const isFormat = name === 'from' || name === 'format'
    return `${CONTROLS[name]}${value ? ` “${isFormat ? labelOf(value) : value}”` : ''}`
  })
}

/** Why a request failed, and which control to try. */
export function errorOf({ problem, error = '' }: Answer): string {
  if (!problem) {
    return error
  }
  const { code, line, hint = '' } = problem
  // jq's messages show the user's own program and data, without quotes.
  const isFromJq = code === 'invalid-jq' || code === 'jq-failed'
  const detail = (isFromJq ? problem.detail : reword(problem.detail)).replace(
    /^The option "(\w+)[^"]*"/,
    (match, name: string) => CONTROLS[name] ?? match,
  )
  const place = line && isAboutInput(code) ? `Line ${line}: ` : ''
  return `${place}${detail} ${hintFor(code, hint)}`.trim()
}

/** Whether a problem's line is one of the input, and not of the program or the schema. */
export const isAboutInput = (code: string): boolean => !/jq|^invalid-schema$/.test(code)

function hintFor(code: string, hint: string): string {
  const path = /\bpath=(\S.*)\.$/.exec(hint)?.[1]
  if (path) {
    return `Set Path to “${path}”.`
  }
  if (hint.startsWith('Page with limit=')) {
    return 'Empty Token budget, or set Format to TOON or JSON.'
  }
  return hint.startsWith('Did you mean') ? hint : (HINTS[code] ?? reword(hint))
}
