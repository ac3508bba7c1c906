import { nextLineAt } from '../../core/edit'
import { skipSpaces, trimmedEnd } from '../../toon/token'
import { assumed, type Rule, safe } from '../rule'
import { firstCellEnd, fitsRow, quoting } from '../shapes'

export const hashRow: Rule = {
  code: 'hash-row',
  summary:
    'Rows begin with `#`, which TOON 3 allowed and TOON 4 reads as comments. Unless they make up the count exactly, taking them as data is an assumption.',
  example: {
    broken: 'inks[1]{hex,name}:\n  #f00,red',
    repaired: 'inks[1]{hex,name}:\n  "#f00",red',
    fix: 'safe',
  },
  recover: (reader, tell) => ({
    members(header, parent) {
      const { text } = reader.lines
      if (header.keyed) {
        return undefined
      }
      const hidden: number[] = []
      const tight: number[] = []
      let [rows, hasNumbers, isFlush] = [0, false, false]
      for (const ahead = reader.lines.fork(); ; ahead.advance()) {
        for (let at = ahead.commentAt; at >= 0 && at < ahead.start; at = nextLineAt(text, at)) {
          const end = nextLineAt(text, at)
          const from = at + /^[ \t]*/.exec(text.slice(at, end))![0].length
          const column = from - at + (from - skipSpaces(text, at, from))
          const isTight = /[^\s#]/.test(text[from + 1] ?? '')
          const isPlaced =
            column > parent ||
            (column === parent && rows === 0 && isTight && ahead.column <= parent)
          const fits = header.fields
            ? fitsRow(text, from, trimmedEnd(text, from, end - 1), header)
            : isTight
          if (text[from] !== '#' || !isPlaced || !fits) {
            continue
          }
          hidden.push(at)
          isFlush ||= column === parent
          if (isTight && column > parent) {
            tight.push(at)
          }
        }
        if (ahead.column <= parent) {
          break
        }
        // Where items have their hyphens, a line without one is a comment.
        if (!header.fields && ahead.isItem) {
          return undefined
        }
        hasNumbers ||= /\d/.test(text[ahead.from]!)
        rows++
      }
      const isExact = rows + hidden.length === header.count
      const meant = isExact ? hidden : tight
      if (meant.length === 0 || rows === header.count) {
        return undefined
      }
      reader.frame!.assumes = !isExact || hasNumbers || isFlush || !header.fields
      reader.lines.notComments = new Set(meant)
      reader.resumeAt(reader.taken.following)
      return undefined
    },
    member(header, members, from, to) {
      const { text } = reader
      if (text[from] !== '#' || !Array.isArray(members)) {
        return undefined
      }
      const end = header.fields ? firstCellEnd(text, from, to, header) : to
      const edit = quoting(from, end, text.slice(from, end))
      if (!header.fields) {
        edit.text = `- ${edit.text}`
      }
      const fix =
        text[from + 1] === ' ' || reader.frame?.assumes
          ? assumed('Assumes that it is data, not commented out.', edit)
          : safe('Quotes the cell.', edit)
      tell({
        at: from,
        message: 'This looks like data, but a line that begins with "#" is a comment.',
        fix,
      })
      members.push(header.fields ? reader.row(header, from, to) : text.slice(from, to))
      return true
    },
  }),
}
