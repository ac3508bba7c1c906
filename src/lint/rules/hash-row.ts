import { nextLineAt } from '../../core/edit'
import { skipSpaces, trimmedEnd } from '../../toon/token'
import { assumed, type Rule, safe } from '../rule'
import { firstCellEnd, fitsRow, quoting } from '../shapes'

export const hashRow: Rule = {
  code: 'hash-row',
  summary:
    'Rows begin with `#`, which TOON 3 allowed and TOON 4 reads as comments. Told only when they make up the count exactly.',
  example: { broken: 'inks[1]{hex,name}:\n  #f00,red', repaired: 'inks[1]{hex,name}:\n  "#f00",red', fix: 'safe' },
  recover: (reader, tell) => ({
    members(header, parent) {
      const { text } = reader.lines
      if (!header.fields || header.keyed) return undefined
      const hidden: number[] = []
      let rows = 0
      for (const ahead = reader.lines.fork(); ; ahead.advance()) {
        for (let at = ahead.commentAt; at >= 0 && at < ahead.start; at = nextLineAt(text, at)) {
          const end = nextLineAt(text, at)
          const from = at + /^[ \t]*/.exec(text.slice(at, end))![0].length
          const column = from - at + (from - skipSpaces(text, at, from))
          if (text[from] === '#' && column > parent && fitsRow(text, from, trimmedEnd(text, from, end - 1), header))
            hidden.push(at)
        }
        if (ahead.column <= parent) break
        rows++
      }
      if (hidden.length === 0 || rows + hidden.length !== header.count) return undefined
      reader.lines.notComments = new Set(hidden)
      reader.resumeAt(reader.taken.following)
      return undefined
    },
    member(header, members, from, to) {
      const { text } = reader
      if (text[from] !== '#' || !header.fields || !Array.isArray(members)) return undefined
      const end = firstCellEnd(text, from, to, header)
      const edit = quoting(from, end, text.slice(from, end))
      const fix =
        text[from + 1] === ' '
          ? assumed('Assumes that it is a row, not one commented out.', edit)
          : safe('Quotes the cell.', edit)
      tell({ at: from, message: 'The count calls for this row, but a line that begins with "#" is a comment.', fix })
      members.push(reader.row(header, from, to))
      return true
    },
  }),
}
