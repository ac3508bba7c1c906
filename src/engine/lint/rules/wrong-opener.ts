import type { Lines } from '../../toon/lines'
import type { LintRule } from '../rule'
import { hasKeyColon } from '../shapes'

interface WrongOpener {
  pattern: RegExp
  /** Whether the lines below bear out this reading. */
  fitsBelow: (lines: Lines) => boolean
  message: string
}

const OPENERS: WrongOpener[] = [
  {
    pattern: /^[\w.-]+\{[^{}]*\}:$/,
    fitsBelow: areValues,
    message: 'A table header needs its count before its fields, as in "key[2]{id,name}:".',
  },
  {
    pattern: /^[\w.-]+\[[^\]]*\]: \{[^{}]*\}$/,
    fitsBelow: areValues,
    message: 'The fields go before the colon, as in "key[2]{id,name}:".',
  },
  {
    pattern: /^[\w.-]+: [[{]$/,
    fitsBelow: () => true,
    message:
      'TOON has no brackets around lines. Write a list under "key[2]:", and an object under "key:".',
  },
  {
    pattern: /^[\w.-]+:$/,
    fitsBelow: areValues,
    message:
      'The lines below have no keys. For a list, write "key[2]:" and put "- " before each; for text, write one quoted string.',
  },
]

export const wrongOpener: LintRule = {
  code: 'wrong-opener',
  summary:
    'A list, table or object is opened without its count, with its fields after the colon, or by a JSON bracket.',
  example: { broken: 'pets{id,name}:\n  1,Rex', repaired: 'pets[1]{id,name}:\n  1,Rex' },
  recover: (reader, addFinding) => ({
    field(_object, from, to, column) {
      const { text, lines } = reader
      if (lines.column <= column) {
        return undefined
      }
      const line = text.slice(from, to)
      const opener = OPENERS.find(
        ({ pattern, fitsBelow }) => pattern.test(line) && fitsBelow(lines),
      )
      if (!opener) {
        return undefined
      }
      addFinding({ at: from, message: opener.message })
      reader.skipBelow(column)
      if (/^[\]}],?$/.test(text.slice(lines.from, lines.to))) {
        reader.pass()
      }
      return true
    },
  }),
}

/**
 * Whether the lines of this scope are bare values, in which no other rule finds a key, an item or a
 * header.
 */
function areValues(lines: Lines): boolean {
  const { text, column } = lines
  const ahead = lines.fork()
  for (; ahead.column === column; ahead.advance()) {
    const line = text.slice(ahead.from, ahead.to)
    const isMarked = /^(?:[-*•@]|\/\/)|[=[]/.test(line)
    if (isMarked || hasKeyColon(text, ahead.from, ahead.to) || /^[\w"]+:/.test(line)) {
      return false
    }
  }
  return ahead.column < column
}
