import { Problem } from '../core/problem'
import { placeOf, quoted } from '../core/text'

const WHITESPACE = /[ \t\r\n]*/y
const LITERAL = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?![\w.])/y
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y

/** What people put in JSON that is not JSON, by how the text at the fault begins. */
const CAUSES: [RegExp, cause: string, hint: string][] = [
  [/^(\/[/*]|#)/, 'JSON has no comments.', 'Remove the comment.'],
  [/^(```|~~~)/, 'The JSON is wrapped in a Markdown code fence.', 'Remove the fence lines.'],
  [
    /^'/,
    'JSON strings take double quotes, not single quotes.',
    'Replace the single quotes with double quotes.',
  ],
  [
    /^[“”„‘’]/,
    'JSON strings take straight double quotes, not typographic quotes.',
    'Replace them with ".',
  ],
  [
    /^(True|False|None|TRUE|FALSE|NULL)\b/,
    'JSON spells its literals true, false and null.',
    'Write them so.',
  ],
  [
    /^(-?Infinity|NaN|undefined)\b/,
    'JSON has no NaN, Infinity or undefined.',
    'Write null or a string.',
  ],
  [
    /^(-?0\d|[+.]\d|-?\d+\.(?!\d))/,
    'A JSON number has no leading zero, plus sign or bare point.',
    'Quote it, or respell it.',
  ],
  [
    /^[\u00a0\u200b\ufeff\u2028\u2029]/,
    'An invisible character stands outside any string.',
    'Replace it with a space.',
  ],
]

/** Finds the first fault in text that JSON.parse refused; the engines' own messages vary and often give no place. */
export function explainJson(text: string): Problem {
  let at = 0
  const problem = (detail: string, hint?: string): Problem =>
    new Problem('invalid-json', `The JSON is not valid. ${detail}`, { ...placeOf(text, at), hint })
  const match = (pattern: RegExp): boolean => {
    pattern.lastIndex = at
    const matched = pattern.test(text)
    if (matched) {
      at = pattern.lastIndex
    }
    return matched
  }
  const eat = (character: string): boolean => {
    match(WHITESPACE)
    if (text[at] !== character) {
      return false
    }
    at++
    return true
  }
  const unexpected = (wanted: string): Problem => {
    if (at >= text.length) {
      return problem(`It ends where ${wanted} should be.`, 'Check that the text was not cut short.')
    }
    const ahead = text.slice(at, at + 20)
    const [, cause, hint] = CAUSES.find(([pattern]) => pattern.test(ahead)) ?? []
    return problem(
      cause ?? `Expected ${wanted}, but found ${quoted(ahead.split(/[\r\n]/)[0] ?? '')}.`,
      hint,
    )
  }
  const stringRest = (): void => {
    for (; text[at] !== '"'; ) {
      if (at >= text.length) {
        throw unexpected('a closing quote')
      }
      if (text.charCodeAt(at) < 0x20) {
        throw problem(
          'A string holds a raw line break or control character.',
          'Close the string, or escape the character.',
        )
      }
      if (text[at] !== '\\') {
        at++
      } else if (!match(ESCAPE)) {
        throw problem('A string holds an unknown escape.', 'Write a backslash as \\\\.')
      }
    }
    at++
  }
  const members = (close: string): void => {
    if (eat(close)) {
      return
    }
    for (;;) {
      if (close === '}') {
        if (!eat('"')) {
          throw unexpected('a key in double quotes')
        }
        stringRest()
        if (!eat(':')) {
          throw unexpected('a colon')
        }
      }
      value()
      if (eat(close)) {
        return
      }
      if (!eat(',')) {
        throw unexpected(`a comma or "${close}"`)
      }
      const comma = at - 1
      if (eat(close)) {
        at = comma
        throw problem('JSON allows no trailing comma.', 'Remove the comma.')
      }
    }
  }
  const value = (): void => {
    if (eat('{')) {
      members('}')
    } else if (eat('[')) {
      members(']')
    } else if (eat('"')) {
      stringRest()
    } else if (!match(LITERAL)) {
      throw unexpected('a value')
    }
  }
  try {
    value()
    match(WHITESPACE)
    if (/[[{]/.test(text[at] ?? '')) {
      return problem(
        'A second value follows the first.',
        'If each line is one value, add from=jsonl.',
      )
    }
    return unexpected('the end of the text')
  } catch (error) {
    if (error instanceof Problem) {
      return error
    }
    throw error
  }
}
