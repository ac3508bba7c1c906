import type { Lines } from '../../toon/lines'
import type { Rule } from '../rule'
import { hasKeyColon } from '../shapes'

const OPENERS: [opener: RegExp, fitsBelow: (lines: Lines) => boolean, message: string][] = [
  [
    /^[\w.-]+\{[^{}]*\}:$/,
    areValues,
    'A table header needs its count before its fields, as in "key[2]{id,name}:".',
  ],
  [
    /^[\w.-]+\[[^\]]*\]: \{[^{}]*\}$/,
    areValues,
    'The fields go before the colon, as in "key[2]{id,name}:".',
  ],
  [
    /^[\w.-]+: [[{]$/,
    () => true,
    'TOON has no brackets around lines. Write a list under "key[2]:", and an object under "key:".',
  ],
  [
    /^[\w.-]+:$/,
    areValues,
    'The lines below have no keys. For a list, write "key[2]:" and put "- " before each; for text, write one quoted string.',
  ],
]

export const wrongOpener: Rule = {
  code: 'wrong-opener',
  summary:
    'A list, table or object is opened without its count, with its fields after the colon, or by a JSON bracket.',
  example: { broken: 'pets{id,name}:\n  1,Rex', repaired: 'pets[1]{id,name}:\n  1,Rex' },
  recover: (reader, tell) => ({
    field(_object, from, to, column) {
      const { text, lines } = reader
      if (lines.column <= column) {
        return undefined
      }
      const line = text.slice(from, to)
      const [, , message] =
        OPENERS.find(([opener, fitsBelow]) => opener.test(line) && fitsBelow(lines)) ?? []
      if (!message) {
        return undefined
      }
      tell({ at: from, message })
      reader.skipBelow(column)
      if (/^[\]}],?$/.test(text.slice(lines.from, lines.to))) {
        reader.pass()
      }
      return true
    },
  }),
}

/** Whether the lines of this scope are bare values, in which no other rule finds a key, an item or a header. */
function areValues(lines: Lines): boolean {
  const { text, column } = lines
  const ahead = lines.fork()
  for (; ahead.column === column; ahead.advance()) {
    const isMarked = /^(?:[-*•@]|\/\/)|[=[]/.test(text.slice(ahead.from, ahead.to))
    if (
      isMarked ||
      hasKeyColon(text, ahead.from, ahead.to) ||
      /^[\w"]+:/.test(text.slice(ahead.from, ahead.to))
    ) {
      return false
    }
  }
  return ahead.column < column
}
