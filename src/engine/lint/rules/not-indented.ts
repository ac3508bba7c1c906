import { type Edit, remove } from '../../core/edit'
import type { Header } from '../../toon/header'
import type { Members } from '../../toon/reader'
import { COLON, findUnquoted } from '../../toon/token'
import { assumed, moving, type Rule, safe } from '../rule'
import { firstCellEnd, fitsRow, hasColon, hasKeyColon, isHeaderLine, isImplied } from '../shapes'
import { isBullet } from './bullet'

export const flushMembers: Rule = {
  code: 'not-indented',
  summary: 'Rows or items stand flush with their header.',
  example: {
    broken: 'pets[2]{id,name}:\n1,Rex\n2,Fi\nok: true',
    repaired: 'pets[2]{id,name}:\n  1,Rex\n  2,Fi\nok: true',
    fix: 'safe',
  },
  recover(reader, tell) {
    /** Indentation does not say where these members end, so their shape and the count must. */
    function belongs(header: Header, found: number, isSpaced = true): boolean {
      const { text, from, to, isItem, blankAt, column } = reader.lines
      const isDue = found < header.count
      if (!header.fields && (isItem || isBullet(text, from))) {
        return true
      }
      if (isHeaderLine(text, from, to)) {
        return false
      }
      const ahead = reader.lines.fork()
      ahead.advance()
      if (ahead.column > column) {
        return false
      }
      if (!header.fields) {
        return isDue && !hasKeyColon(text, from, to)
      }
      if (header.keyed) {
        return (
          isDue &&
          hasColon(text, from, to) &&
          fitsRow(text, findUnquoted(text, from, to, COLON) + 1, to, header)
        )
      }
      const firstEnd = firstCellEnd(text, from, to, header)
      if (hasKeyColon(text, from, firstEnd)) {
        return false
      }
      // Past the count, a comma with a space after it is prose, unless the rows are written so too.
      if (!isDue && !isSpaced && text.slice(from, to).includes(', ')) {
        return false
      }
      return fitsRow(text, from, to, header)
        ? isDue || blankAt < 0
        : isDue && !hasColon(text, from, firstEnd)
    }

    return {
      members(header, parent) {
        const { text, taken, lines } = reader
        const { column, from } = lines
        // After a hyphen, the header's own column is that of its key; a keyless one has none.
        const isOnHyphen = text.startsWith('- ', taken.from)
        const own = isOnHyphen ? taken.column + 2 : taken.column
        const isOutdented = column < own
        const isPlainRow =
          header.fields &&
          !lines.done &&
          !hasColon(text, from, lines.to) &&
          fitsRow(text, from, lines.to, header)
        if (
          column > parent ||
          (isOutdented && !isPlainRow) ||
          header.count === 0 ||
          !belongs(header, 0)
        ) {
          return undefined
        }
        const members: Members = header.keyed ? {} : []
        const outerSpans = reader.openSpans
        const isSpaced = text.slice(from, lines.to).includes(', ')
        const hyphens: Edit[] = []
        let found = 0
        for (; lines.column === column && belongs(header, found, isSpaced); found++) {
          const { from: start, to, isItem } = lines
          if (header.fields && Array.isArray(members) && isItem && start + 2 < to) {
            reader.take()
            reader.openSpans = outerSpans + 1
            hyphens.push(remove(start, start + 2))
            members.push(reader.row(header, start + 2, to))
          } else {
            reader.takeMember(header, members, outerSpans)
          }
        }
        reader.openSpans = outerSpans
        let fix = safe('Indents them.')
        if (hyphens.length > 0) {
          fix = { ...assumed('Assumes that the hyphens are no part of the rows.'), edits: hyphens }
        }
        // Entries look just like the fields that may follow them, and only the count tells them apart.
        else if (header.keyed && header.width === 1) {
          fix = assumed('Assumes that the declared number of lines are its entries.')
        } else if (
          header.fields &&
          (found > header.count || (header.width === 1 && Number.isNaN(header.count)))
        ) {
          fix = assumed('Assumes that all these lines are its rows.')
        } else if (isOutdented || reader.frame!.assumes) {
          fix = assumed('Assumes that these lines are its members.')
        }
        reader.frame!.assumes = fix.level !== 'safe'
        tell({
          at: from,
          message: `The ${header.fields ? 'rows' : 'items'} must be indented under their ${isImplied(header) ? 'key' : 'header'}.`,
          fix: moving(fix),
        })
        return members
      },
    }
  },
}
