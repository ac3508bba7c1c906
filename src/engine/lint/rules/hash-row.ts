import { nextLineAt } from '../../core/edit'
import type { Header } from '../../toon/header'
import { skipSpaces, trimmedEnd } from '../../toon/token'
import { assumed, type LintRule, safe } from '../rule'
import { firstCellEnd, fitsRow, quoteEdit } from '../shapes'
import type { TolerantReader } from '../tolerant-reader'

interface CommentScan {
  /** The starts of the comment lines that have the place and the shape of a member. */
  candidates: number[]
  /** Those that are indented and have no space after the "#", as in "#f00". */
  likelyRows: number[]
  /** The members that are not comments. */
  rowCount: number
  /** Some row begins with a digit, so "#2" may be a row that was commented out. */
  hasNumbers: boolean
  /** Some candidate is not indented under the header. */
  isFlush: boolean
}

export const hashRow: LintRule = {
  code: 'hash-row',
  summary:
    'Rows begin with `#`, which TOON 3 allowed and TOON 4 reads as comments. Unless they make up the count exactly, taking them as data is an assumption.',
  example: {
    broken: 'inks[1]{hex,name}:\n  #f00,red',
    repaired: 'inks[1]{hex,name}:\n  "#f00",red',
    fix: 'safe',
  },
  recover: (reader, addFinding) => ({
    members(header, parent) {
      const scan = header.keyed ? undefined : scanComments(reader, header, parent)
      if (!scan) {
        return undefined
      }
      const { candidates, likelyRows, rowCount, hasNumbers, isFlush } = scan
      const isExact = rowCount + candidates.length === header.count
      const meant = isExact ? candidates : likelyRows
      if (meant.length === 0 || rowCount === header.count) {
        return undefined
      }
      reader.markCountAssumed(!isExact || hasNumbers || isFlush || !header.fields)
      reader.rereadCommentsAsData(meant)
      return undefined
    },
    member(header, members, from, to) {
      const { text } = reader
      if (text[from] !== '#' || !Array.isArray(members)) {
        return undefined
      }
      const end = header.fields ? firstCellEnd(text, from, to, header) : to
      const edit = quoteEdit(from, end, text.slice(from, end))
      if (!header.fields) {
        edit.text = `- ${edit.text}`
      }
      const fix =
        text[from + 1] === ' ' || reader.frame?.isCountAssumed
          ? assumed('Assumes that it is data, not commented out.', edit)
          : safe('Quotes the cell.', edit)
      addFinding({
        at: from,
        message: 'This looks like data, but a line that begins with "#" is a comment.',
        fix,
      })
      members.push(header.fields ? reader.row(header, from, to) : text.slice(from, to))
      return true
    },
  }),
}

/** Looks ahead through an array's lines for comments that may be members. */
function scanComments(
  reader: TolerantReader,
  header: Header,
  parent: number,
): CommentScan | undefined {
  const { text } = reader.lines
  const scan: CommentScan = {
    candidates: [],
    likelyRows: [],
    rowCount: 0,
    hasNumbers: false,
    isFlush: false,
  }
  for (const ahead = reader.lines.fork(); ; ahead.advance()) {
    const isPastArray = ahead.column <= parent
    for (let at = ahead.commentAt; at >= 0 && at < ahead.start; at = nextLineAt(text, at)) {
      const end = nextLineAt(text, at)
      const from = at + text.slice(at, end).search(/[^ \t]|$/)
      // Indentation from the first tab on counts double.
      const column = from - at + (from - skipSpaces(text, at, from))
      const touchesText = /[^\s#]/.test(text[from + 1] ?? '')
      const isIndented = column > parent
      const isFlush = column === parent && scan.rowCount === 0 && touchesText && isPastArray
      const fits = header.fields
        ? fitsRow(text, from, trimmedEnd(text, from, end - 1), header)
        : touchesText
      if (text[from] !== '#' || !(isIndented || isFlush) || !fits) {
        continue
      }
      scan.candidates.push(at)
      scan.isFlush ||= isFlush
      if (touchesText && isIndented) {
        scan.likelyRows.push(at)
      }
    }
    if (isPastArray) {
      return scan
    }
    // Where items have their hyphens, a line without one is a comment.
    if (!header.fields && ahead.isItem) {
      return undefined
    }
    scan.hasNumbers ||= /\d/.test(text.charAt(ahead.from))
    scan.rowCount++
  }
}
