import { plural } from '../../core/text'
import { assumed, type LintRule, safe, withReindent } from '../rule'

export const indentWidth: LintRule = {
  code: 'indent-width',
  summary: 'A level is not two spaces deep. Each width is reported once.',
  example: {
    broken: 'db:\n    pool:\n        max: 9',
    repaired: 'db:\n  pool:\n    max: 9',
    fix: 'safe',
  },
  recover(reader, addFinding) {
    const reportedWidths = new Set<number>()
    return {
      wrongIndentWidth(step) {
        const { from, tabs, column } = reader.lines
        if (tabs > 0 || reportedWidths.has(step)) {
          return
        }
        const isRoot = reader.depth <= 1 && step > column
        if (!isRoot) {
          reportedWidths.add(step)
        }
        const message = isRoot
          ? 'The document begins indented.'
          : `A level is ${plural(step, 'space')} deep here; TOON uses two.`
        addFinding({
          at: from,
          message,
          fix: withReindent(safe('Indents with two spaces a level.')),
        })
      },
      below(key, _to, column) {
        // Under "- key:", a line four columns in is a sibling in four-space TOON and a child in
        // YAML.
        const { from, column: next } = reader.lines
        const keyColumn = reader.columnAt(key.start)
        if (next > keyColumn && next <= column && !reader.lines.isItem) {
          const fix = withReindent(assumed("Assumes that it is the item's next field."))
          addFinding({
            at: from,
            message: 'This line could be inside the key above it, or beside it.',
            fix,
          })
        }
        return undefined
      },
    }
  },
}
