import { explainFault } from '../../toon/explain'
import { assumed, type LintRule, safe } from '../rule'
import { firstCellEnd, fitsRow, hasColon, hasKeyColon, isHeaderLine, quoteEdit } from '../shapes'

export const notARow: LintRule = {
  code: 'not-a-row',
  summary:
    "A colon in a row's first cell, as in a time or a URL, ends the table. Keys or list items among rows are not mended.",
  example: {
    broken: 'log[1]{at,event}:\n  10:30,start',
    repaired: 'log[1]{at,event}:\n  "10:30",start',
    fix: 'safe',
  },
  recover: (reader, addFinding) => ({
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
      // The count may be NaN, which leaves room for any number of rows.
      const isFull = members.length >= header.count
      const mayBeRow = fits && !isLabelled && !isItem && !isFull
      if (!isKeyLike || (mayBeRow && !isHeaderLine(text, from, to))) {
        const message = 'A colon before the first delimiter makes this line a key, not a row.'
        const edit = quoteEdit(from, end, text.slice(from, end))
        const fix = isKeyLike
          ? assumed('Assumes that it is a row, not a key.', edit)
          : safe('Quotes the cell.', edit)
        // A cell that begins with a quote is quoted whole by `text-after-quote`.
        if (text[from] !== '"') {
          addFinding({ at: from, message, fix })
        }
        if (isKeyLike) {
          reader.markCountAssumed()
        }
        members.push(reader.row(header, from, to))
        return true
      }
      if (!frame.isCountUnreliable) {
        addFinding({ at: from, message: explainNonRow(isItem, isLabelled) })
      }
      reader.markCountUnreliable()
      reader.forbidReindent()
      reader.skipBelow(reader.taken.column)
      return true
    },
    fault(fault) {
      if (fault.kind !== 'not-a-row') {
        return undefined
      }
      addFinding({ at: fault.start, message: explainFault(fault, reader.text) })
      reader.markCountUnreliable()
      return true
    },
  }),
}

function explainNonRow(isItem: boolean, isLabelled: boolean): string {
  if (isItem) {
    return 'The header names fields, so rows of values must follow, not list items. Remove its field list, or write rows.'
  }
  if (isLabelled) {
    return 'A row holds only values; the header already names its fields. Remove the names from the rows.'
  }
  return 'This "key: value" line is indented as a row of the table above. Line it up with the header, or quote its first cell.'
}
