import { setOwn } from '../../core/value'
import { COLON, findUnquoted, OPEN_BRACKET, skipSpaces, trimmedEnd } from '../../toon/token'
import { assumed, type Rule } from '../rule'
import { quoting } from '../shapes'
import { hasLooseBrackets } from './header-syntax'

export const bracketInText: Rule = {
  code: 'bracket-in-text',
  summary: 'Brackets before a colon make a line a header, although they hold no count.',
  example: { broken: 'size [cm]: 4', repaired: '"size [cm]": 4', fix: 'assumed' },
  recover(reader, tell) {
    const { text } = reader
    const message =
      'A "[" before the colon makes this an array header, which it is not. Such text needs quotes.'

    /** The bracket, if it comes before a colon and plainly opens no header. */
    function strayBracket(from: number, to: number): number | undefined {
      const bracket = findUnquoted(text, from, to, COLON, OPEN_BRACKET)
      if (
        text[bracket] !== '[' ||
        findUnquoted(text, bracket, to, COLON) === to ||
        text[from] === '"'
      ) {
        return undefined
      }
      const close = findUnquoted(text, bracket, to, 0x5d)
      const next = text[skipSpaces(text, close + 1, to)]
      const isHeader =
        close === to ||
        next === '{' ||
        (next === ':' &&
          (hasLooseBrackets(text, bracket) ||
            (/\d/.test(text[close - 1]!) && text[bracket - 1] !== ' ')))
      return isHeader ? undefined : bracket
    }

    return {
      item(from, to, column) {
        const bracket = reader.lines.column > column ? undefined : strayBracket(from, to)
        if (bracket === undefined) {
          return undefined
        }
        const value = text.slice(from, to)
        reader.countValue()
        tell({
          at: bracket,
          message,
          fix: assumed('Assumes that the whole item is text.', quoting(from, to, value)),
        })
        return value
      },
      field(object, from, to, column) {
        const bracket = strayBracket(from, to)
        if (bracket === undefined) {
          return undefined
        }
        const colon = findUnquoted(text, from, to, COLON)
        if (findUnquoted(text, bracket, colon, 0x5d) === colon) {
          return undefined
        }
        const key = reader.key(object, from, trimmedEnd(text, from, colon))
        tell({
          at: bracket,
          message,
          fix: assumed(
            'Assumes that the brackets are part of the key.',
            quoting(from, key.end, key.name),
          ),
        })
        const start = skipSpaces(text, colon + 1, to)
        setOwn(
          object,
          key.name,
          start === to ? reader.below(key, to, column) : reader.inlineValue(start, to, key),
        )
        return true
      },
    }
  },
}
