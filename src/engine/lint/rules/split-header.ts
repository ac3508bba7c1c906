import { remove } from '../../core/edit'
import { countCells } from '../../toon/token'
import { isSentence } from '../doubts'
import { assumed, type LintRule, safe, withReindent } from '../rule'
import { hasColon } from '../shapes'
import { readLooseHeader } from './header-syntax'

/** A line such as "[1]: https://a.test", which Markdown reads as a reference. */
const FOOTNOTE = /^\[\w+\]: /

export const splitHeader: LintRule = {
  code: 'split-header',
  summary:
    'A header stands apart from its key, or inline values stand on the line below their header.',
  example: {
    broken: 'pets:\n  [1]{id,name}:\n    1,Rex',
    repaired: 'pets[1]{id,name}:\n  1,Rex',
    fix: 'safe',
  },
  recover(reader, addFinding) {
    const { text } = reader
    const isHeader = (from: number, to: number): boolean =>
      hasColon(text, from, to) && readLooseHeader(reader, from, from, to) !== undefined
    const message = 'A header follows its key directly, as in "key[2]:".'
    return {
      below(key, to, column) {
        const { from, to: end, column: next, commentAt } = reader.lines
        if (next <= column || commentAt >= 0 || text[to - 1] !== ':') {
          return undefined
        }
        const isEmpty = text.slice(from, end) === '[]'
        if (!isEmpty && !isHeader(from, end)) {
          return undefined
        }
        const edit = { start: key.end, end: from, text: isEmpty ? ': ' : '' }
        const fix = FOOTNOTE.test(text.slice(from, end))
          ? assumed('Assumes that the brackets hold a count, not a label.', edit)
          : safe('Joins them.', edit)
        addFinding({ at: from, message, fix: withReindent(fix) })
        reader.pass()
        if (isEmpty) {
          return reader.inlineValue(from, end, key)
        }
        reader.excuseNextIndent(reader.lines.column > column)
        return reader.array(from, from, end, column, key)
      },
      inlineValue(start, end, key) {
        if (!key) {
          return undefined
        }
        const column = reader.columnAt(key.start)
        if (reader.lines.column <= column || text[end - 1] !== ':' || !isHeader(start, end)) {
          return undefined
        }
        addFinding({ at: start, message, fix: safe('Joins them.', remove(key.end, start)) })
        return reader.array(start, start, end, column, key)
      },
      members(header, parent) {
        const { from, to, column, isItem, commentAt } = reader.lines
        if (header.fields || header.count < 2 || column <= parent || isItem || commentAt >= 0) {
          return undefined
        }
        const ahead = reader.lines.fork()
        ahead.advance()
        const cells = countCells(text, from, to, header.delimiter)
        // With no count to bear it out, only a line without the spaces of prose is taken as values.
        const isLikely =
          Number.isNaN(header.count) && cells > 1 && !text.slice(from, to).includes(' ')
        if (ahead.column > parent || !(cells === header.count || isLikely)) {
          return undefined
        }
        const edit = { start: header.end, end: from, text: ' ' }
        const isAssumed = isLikely || isSentence(text.slice(from, to))
        const fix = isAssumed
          ? assumed('Assumes that every delimiter separates two values.', edit)
          : safe('Joins them.', edit)
        reader.markCountAssumed(isAssumed)
        addFinding({
          at: from,
          message: 'Values separated by a delimiter go on the line of their header.',
          fix,
        })
        reader.pass()
        return reader.cells(header, from, to)
      },
    }
  },
}
