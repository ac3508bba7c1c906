import { type Edit, remove } from '../../core/edit'
import type { Header } from '../../toon/header'
import type { Members } from '../../toon/reader'
import { COLON, findUnquoted } from '../../toon/token'
import { assumed, type Fix, type LintRule, safe, withReindent } from '../rule'
import { firstCellEnd, fitsRow, hasColon, hasKeyColon, isHeaderLine, isImplied } from '../shapes'
import type { TolerantReader } from '../tolerant-reader'
import { isBullet } from './bullet'

const HYPHEN = '- '

interface FlushMembers {
  members: Members
  found: number
  hyphenRemovals: Edit[]
}

export const notIndented: LintRule = {
  code: 'not-indented',
  summary: 'Rows or items stand flush with their header.',
  example: {
    broken: 'pets[2]{id,name}:\n1,Rex\n2,Fi\nok: true',
    repaired: 'pets[2]{id,name}:\n  1,Rex\n  2,Fi\nok: true',
    fix: 'safe',
  },
  recover: (reader, addFinding) => ({
    members(header, parent) {
      const { text, taken, lines } = reader
      const { column, from } = lines
      if (column > parent || header.count === 0) {
        return undefined
      }
      // After a hyphen, a header's column is that of its key.
      const isAfterHyphen = text.startsWith(HYPHEN, taken.from)
      const headerColumn = isAfterHyphen ? taken.column + HYPHEN.length : taken.column
      const isOutdented = column < headerColumn
      if ((isOutdented && !isPlainRow(reader, header)) || !isNextMember(reader, header, 0)) {
        return undefined
      }
      const flush = readFlushMembers(reader, header)
      const fix = indentFix(header, flush, isOutdented || reader.frame?.isCountAssumed === true)
      reader.markCountAssumed(fix.level !== 'safe')
      const noun = header.fields ? 'rows' : 'items'
      const opener = isImplied(header) ? 'key' : 'header'
      addFinding({
        at: from,
        message: `The ${noun} must be indented under their ${opener}.`,
        fix: withReindent(fix),
      })
      return flush.members
    },
  }),
}

function isPlainRow({ text, lines }: TolerantReader, header: Header): boolean {
  if (!header.fields || lines.done) {
    return false
  }
  return !hasColon(text, lines.from, lines.to) && fitsRow(text, lines.from, lines.to, header)
}

/** Indentation does not say where these members end, so their shape and the count must. */
function isNextMember(
  reader: TolerantReader,
  header: Header,
  found: number,
  rowsHaveSpaces = true,
): boolean {
  const { text, from, to, isItem, blankAt, column } = reader.lines
  const isWithinCount = found < header.count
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
    return isWithinCount && !hasKeyColon(text, from, to)
  }
  if (header.keyed) {
    return (
      isWithinCount &&
      hasColon(text, from, to) &&
      fitsRow(text, findUnquoted(text, from, to, COLON) + 1, to, header)
    )
  }
  const firstEnd = firstCellEnd(text, from, to, header)
  if (hasKeyColon(text, from, firstEnd)) {
    return false
  }
  // Past the count, a comma with a space after it is prose, unless the rows are written so too.
  if (!isWithinCount && !rowsHaveSpaces && text.slice(from, to).includes(', ')) {
    return false
  }
  return fitsRow(text, from, to, header)
    ? isWithinCount || blankAt < 0
    : isWithinCount && !hasColon(text, from, firstEnd)
}

function readFlushMembers(reader: TolerantReader, header: Header): FlushMembers {
  const { text, lines } = reader
  const { column } = lines
  const members: Members = header.keyed ? {} : []
  const outerSpans = reader.openSpans
  const rowsHaveSpaces = text.slice(lines.from, lines.to).includes(', ')
  const hyphenRemovals: Edit[] = []
  let found = 0
  while (lines.column === column && isNextMember(reader, header, found, rowsHaveSpaces)) {
    const { from, to, isItem } = lines
    const afterHyphen = from + HYPHEN.length
    if (header.fields && Array.isArray(members) && isItem && afterHyphen < to) {
      reader.take()
      if (found === 0) {
        reader.beginMembers()
      }
      hyphenRemovals.push(remove(from, afterHyphen))
      members.push(reader.row(header, afterHyphen, to))
    } else {
      reader.takeMember(header, members, outerSpans)
    }
    found++
  }
  if (found > 0) {
    reader.endMembers()
  }
  return { members, found, hyphenRemovals }
}

function indentFix(
  header: Header,
  { found, hyphenRemovals }: FlushMembers,
  isUncertain: boolean,
): Fix {
  if (hyphenRemovals.length > 0) {
    return {
      ...assumed('Assumes that the hyphens are no part of the rows.'),
      edits: hyphenRemovals,
    }
  }
  // Entries look just like the fields that may follow them, and only the count tells them apart.
  if (header.keyed && header.width === 1) {
    return assumed('Assumes that the declared number of lines are its entries.')
  }
  const fitsAnyLine = header.width === 1 && Number.isNaN(header.count)
  if (header.fields && (found > header.count || fitsAnyLine)) {
    return assumed('Assumes that all these lines are its rows.')
  }
  return isUncertain ? assumed('Assumes that these lines are its members.') : safe('Indents them.')
}
