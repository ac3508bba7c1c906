import { insert, remove } from '../../core/edit'
import { DELIMITER_NAMES } from '../../toon/header'
import { countCells, findUnquoted, skipSpaces } from '../../toon/token'
import { assumed, type LintRule } from '../rule'
import { CLOSE_BRACKET } from '../shapes'

export const inlineValues: LintRule = {
  code: 'inline-values',
  summary:
    'The count is missing or wrong, and the values are in brackets or split by an undeclared delimiter.',
  example: { broken: 'tags[3]: a|b|c', repaired: 'tags[3|]: a|b|c', fix: 'assumed' },
  recover: (reader, addFinding) => ({
    body(header, from, to, _column, key) {
      const { text } = reader
      const start = skipSpaces(text, header.end, to)
      if (header.fields || start === to) {
        return undefined
      }
      const cells = countCells(text, start, to, header.delimiter)
      if (cells === header.count) {
        return undefined
      }
      const isWrapped =
        text[start] === '[' &&
        to - start > '[]'.length &&
        findUnquoted(text, start, to, CLOSE_BRACKET) === to - 1
      const mayBeOther = !isWrapped && cells === 1 && text[header.countSpan.end] === ']'
      const other = ['|', '\t'].find((sign) => mayBeOther && splitsValues(text, start, to, sign))
      if (!isWrapped && !other) {
        return undefined
      }

      reader.enter('inline', from, key, header)
      reader.markCountAssumed()
      const values = other
        ? reader.cells({ ...header, delimiter: other }, start, to)
        : reader.cells(header, start + 1, to - 1)
      reader.checkCount(header, values.length)
      reader.leave()
      const fix = other
        ? assumed(
            `Assumes that each ${DELIMITER_NAMES[other]} separates two values.`,
            insert(header.countSpan.end, other),
          )
        : assumed(
            'Assumes that the brackets are no part of the values.',
            remove(start, start + 1),
            remove(to - 1, to),
          )
      const cause = other
        ? `split by the ${DELIMITER_NAMES[other]}, which the header does not declare`
        : 'in brackets'
      addFinding({ at: start, message: `These values are ${cause}.`, fix })
      return values
    },
  }),
}

/** Whether `sign` stands between values, and not just at an end of one. */
function splitsValues(text: string, from: number, to: number, sign: string): boolean {
  return text[from] !== sign && text[to - 1] !== sign && countCells(text, from, to, sign) > 1
}
