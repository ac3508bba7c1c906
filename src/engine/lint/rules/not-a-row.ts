import { explainFault } from '../../toon/explain'
import { assumed, type Rule, safe } from '../rule'
import { firstCellEnd, fitsRow, hasColon, hasKeyColon, isHeaderLine, quoting } from '../shapes'

export const colonInRow: Rule = {
  code: 'not-a-row',
  summary:
    "A colon in a row's first cell, as in a time or a URL, ends the table. Keys or list items among rows are not mended.",
  example: {
    broken: 'log[1]{at,event}:\n  10:30,start',
    repaired: 'log[1]{at,event}:\n  "10:30",start',
    fix: 'safe',
  },
  recover: (reader, tell) => ({
    member(header, members, from, to, isItem) {
      const { text, frame } = reader
      if (!header.fields || !Array.isArray(members) || !frame) {
        return undefined
      }
      const end = firstCellEnd(text, from, to, header)
      if (!hasColon(text, from, end)) {
        return undefined
      }
      const isKeyLike = hasKeyColon(text, from, end)
      const fits = fitsRow(text, from, to, header)
      const name = text.slice(from, text.indexOf(':', from))
      const isLabelled = isKeyLike && fits && header.fields.some((field) => field.name === name)
      const isRow =
        !isKeyLike ||
        (fits &&
          !isLabelled &&
          !isItem &&
          !(members.length >= header.count) &&
          !isHeaderLine(text, from, to))
      if (isRow) {
        // A cell with text after its closing quote is quoted whole by that rule.
        const message = 'A colon before the first delimiter makes this line a key, not a row.'
        const edit = quoting(from, end, text.slice(from, end))
        const fix = isKeyLike
          ? assumed('Assumes that it is a row, not a key.', edit)
          : safe('Quotes the cell.', edit)
        if (text[from] !== '"') {
          tell({ at: from, message, fix })
        }
        frame.assumes ||= isKeyLike
        members.push(reader.row(header, from, to))
        return true
      }
      const message = isItem
        ? 'The header names fields, so rows of values must follow, not list items. Remove its field list, or write rows.'
        : isLabelled
          ? 'A row holds only values; the header already names its fields. Remove the names from the rows.'
          : 'This "key: value" line is indented as a row of the table above. Line it up with the header, or quote its first cell.'
      if (!frame.doubtful) {
        tell({ at: from, message })
      }
      frame.doubtful = reader.hasStrays = true
      reader.skipBelow(reader.taken.column)
      return true
    },
    fault(fault) {
      if (fault.kind !== 'not-a-row') {
        return undefined
      }
      tell({ at: fault.start, message: explainFault(fault, reader.text) })
      reader.frame!.doubtful = true
      return true
    },
  }),
}
