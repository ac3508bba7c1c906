import { INDENT_WIDTH } from '../../toon/lines'
import { type LintRule, safe, withReindent } from '../rule'
import { hasKeyColon } from '../shapes'

export const loneHyphen: LintRule = {
  code: 'lone-hyphen',
  summary: 'The fields of a list item begin on the line below its hyphen.',
  example: { broken: 'pets[1]:\n  -\n    id: 1', repaired: 'pets[1]:\n  - id: 1', fix: 'safe' },
  recover: (reader, addFinding) => ({
    item(start, end, parent) {
      const { text, from, to, column, isItem, commentAt } = reader.lines
      if (
        start < end ||
        column < parent + INDENT_WIDTH ||
        isItem ||
        commentAt >= 0 ||
        !hasKeyColon(text, from, to)
      ) {
        return undefined
      }
      const fix = withReindent(safe('Joins them.', { start: end, end: from, text: ' ' }))
      addFinding({
        at: from,
        message: "An item's first field goes on the line of its hyphen.",
        fix,
      })
      reader.pass()
      return reader.item(from, to, column - INDENT_WIDTH)
    },
  }),
}
