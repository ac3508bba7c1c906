import { Problem } from '../core/problem'
import { placeOf, quoted } from '../core/text'

const FIRST_PRINTABLE = 0x20
const EXCERPT_LENGTH = 20
const WHITESPACE = /[ \t\r\n]*/y
const LITERAL = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?![\w.])/y
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y

/** What people put in JSON that is not JSON, by how the text at the fault begins. */
const CAUSES: { pattern: RegExp; cause: string; hint: string }[] = [
  { pattern: /^(\/[/*]|#)/, cause: 'JSON has no comments.', hint: 'Remove the comment.' },
  {
    pattern: /^(```|~~~)/,
    cause: 'The JSON is wrapped in a Markdown code fence.',
    hint: 'Remove the fence lines.',
  },
  {
    pattern: /^'/,
    cause: 'JSON strings take double quotes, not single quotes.',
    hint: 'Replace the single quotes with double quotes.',
  },
  {
    pattern: /^[“”„‘’]/,
    cause: 'JSON strings take straight double quotes, not typographic quotes.',
    hint: 'Replace them with ".',
  },
  {
    pattern: /^(True|False|None|TRUE|FALSE|NULL)\b/,
    cause: 'JSON spells its literals true, false and null.',
    hint: 'Write them so.',
  },
  {
    pattern: /^(-?Infinity|NaN|undefined)\b/,
    cause: 'JSON has no NaN, Infinity or undefined.',
    hint: 'Write null or a string.',
  },
  {
    pattern: /^(-?0\d|[+.]\d|-?\d+\.(?!\d))/,
    cause: 'A JSON number has no leading zero, plus sign or bare point.',
    hint: 'Quote it, or respell it.',
  },
  {
    pattern: /^[\u00a0\u200b\ufeff\u2028\u2029]/,
    cause: 'An invisible character stands outside any string.',
    hint: 'Replace it with a space.',
  },
]

/**
 * Finds the first fault in text that JSON.parse refused; the engines' own messages vary and often
 * give no place.
 */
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
  const accept = (character: string): boolean => {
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
    const ahead = text.slice(at, at + EXCERPT_LENGTH)
    const known = CAUSES.find(({ pattern }) => pattern.test(ahead))
    if (known) {
      return problem(known.cause, known.hint)
    }
    const [found = ''] = ahead.split(/[\r\n]/)
    return problem(`Expected ${wanted}, but found ${quoted(found)}.`)
  }
  const skipRestOfString = (): void => {
    while (text[at] !== '"') {
      if (at >= text.length) {
        throw unexpected('a closing quote')
      }
      if (text.charCodeAt(at) < FIRST_PRINTABLE) {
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
  const skipMembers = (close: string): void => {
    if (accept(close)) {
      return
    }
    for (;;) {
      if (close === '}') {
        if (!accept('"')) {
          throw unexpected('a key in double quotes')
        }
        skipRestOfString()
        if (!accept(':')) {
          throw unexpected('a colon')
        }
      }
      skipValue()
      if (accept(close)) {
        return
      }
      if (!accept(',')) {
        throw unexpected(`a comma or "${close}"`)
      }
      const comma = at - 1
      if (accept(close)) {
        at = comma
        throw problem('JSON allows no trailing comma.', 'Remove the comma.')
      }
    }
  }
  const skipValue = (): void => {
    if (accept('{')) {
      skipMembers('}')
    } else if (accept('[')) {
      skipMembers(']')
    } else if (accept('"')) {
      skipRestOfString()
    } else if (!match(LITERAL)) {
      throw unexpected('a value')
    }
  }
  try {
    skipValue()
    match(WHITESPACE)
    if (/[[{]/.test(text[at] ?? '')) {
      return problem(
        'A second value follows the first.',
        'Put the values in an array, or begin each on a new line.',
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
