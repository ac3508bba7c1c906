import { type Edit, insert } from '../../core/edit'
import { plural } from '../../core/text'
import type { Header } from '../../toon/header'
import { countCells } from '../../toon/token'
import { assumed, type Fix, type LintRule, safe } from '../rule'
import { hasKeyColon, isImplied, readTextItem } from '../shapes'

/** A key or a cell of more words than this is taken for prose. */
const MAX_WORDS = 3

/** The lines of one list that have no hyphen. */
interface UnmarkedLines {
  at: number
  lines: string[]
  /** The keys of those that look like `key: value`, and not like a sentence. */
  keys: string[]
  /** One of those follows an object, whose field it may be. */
  followsObject: boolean
  hasColon?: true
  edits: Edit[]
}

export const missingHyphen: LintRule = {
  code: 'missing-hyphen',
  summary:
    'List items have no hyphen. Each line becomes one item and stays text, provided that the count bears that out and the lines do not look like objects or rows.',
  example: {
    broken: 'notes[2]:\n  ship it\n  note: late',
    repaired: 'notes[2]:\n  - ship it\n  - "note: late"',
    fix: 'safe',
  },
  recover(reader, addFinding) {
    const lists = new Map<Header, UnmarkedLines>()
    return {
      member(header, members, from, to, isItem) {
        if (header.fields || isItem || !Array.isArray(members)) {
          return undefined
        }
        const unmarked = lists.get(header) ?? {
          at: from,
          lines: [],
          keys: [],
          followsObject: false,
          edits: [],
        }
        lists.set(header, unmarked)
        const line = reader.text.slice(from, to)
        const isArray = /^\[\d+[|\t]?\]:/.test(line)
        const { value, edits } = isArray
          ? { value: reader.item(from, to, reader.taken.column), edits: [] }
          : readTextItem(reader, from, to)
        if (!isArray && hasKeyColon(reader.text, from, to)) {
          const key = line.slice(0, line.indexOf(':'))
          if (key.split(' ').length <= MAX_WORDS) {
            unmarked.keys.push(key)
          }
          unmarked.hasColon = true
          unmarked.followsObject ||= typeof (members.at(-1) ?? '') === 'object'
        }
        members.push(value)
        unmarked.lines.push(isArray ? '' : line)
        unmarked.edits.push(insert(from, '- '), ...edits)
        if (reader.lines.column > reader.taken.column + 1 || isImplied(header)) {
          reader.markCountUnreliable()
        }
        if (isImplied(header) && unmarked.lines.length === 1) {
          addFinding({ at: from, message: 'This line stands among list items, but has no hyphen.' })
        }
        reader.skipBelow(reader.taken.column + 1)
        return true
      },
      checkCount(header, found) {
        const unmarked = lists.get(header)
        if (!unmarked) {
          return undefined
        }
        lists.delete(header)
        const areRows = looksLikeRows(unmarked.lines, header)
        const fix =
          reader.frame?.isCountUnreliable || areRows ? undefined : fixFor(unmarked, header, found)
        if (fix?.level === 'assumed') {
          reader.markCountAssumed()
        }
        const advice = areRows
          ? ' They look like rows, so name their fields in the header, as in "key[2]{id,name}:".'
          : ' Put "- " before each item, and indent the further fields of an object under its first.'
        addFinding({
          at: unmarked.at,
          message: `${plural(unmarked.lines.length, 'line in this list has', 'lines in this list have')} no "- ".${fix ? '' : advice}`,
          fix: fix && { ...fix, edits: unmarked.edits },
        })
        if (!fix) {
          reader.forbidReindent()
        }
        // Unless each line is surely an item, the count says nothing more.
        return fix ? undefined : true
      },
    }
  },
}

function looksLikeRows(lines: string[], { delimiter }: Header): boolean {
  const widths = new Set(lines.map((line) => countCells(line, 0, line.length, delimiter)))
  const isUnspaced = (line: string): boolean =>
    !line.includes(`${delimiter} `) && !line.endsWith(delimiter)
  return lines.length > 1 && widths.size === 1 && !widths.has(1) && lines.every(isUnspaced)
}

function fixFor(
  { lines, keys, followsObject, hasColon }: UnmarkedLines,
  { count, delimiter }: Header,
  found: number,
): Fix | undefined {
  const areAllKeyed = keys.length === found
  const areObjects =
    followsObject || (areAllKeyed && new Set(keys).size < found && !keys[0]?.includes(' '))
  if (areObjects || (found > count && hasColon)) {
    return undefined
  }
  // Among hyphenated items, only the count tells an item from the rest of a wrapped one.
  const mayBeWrapped = lines.length < found && found !== count
  const isCells = (line: string): boolean =>
    countCells(line, 0, line.length, delimiter) > 1 &&
    line.split(delimiter).every((cell) => cell.trim().split(' ').length <= MAX_WORDS)
  const hasJsonComma = lines.some((line) => /[^"],$/.test(line))
  // Beside hyphenated items, or when most lines have keys, a `key: value` line may be a member.
  const mayBeMembers = keys.length > (lines.length < found ? 0 : found / 2)
  const mayBeEmptyList = found !== count && lines[0] === '[]'
  const isAmbiguous =
    found > count ||
    mayBeMembers ||
    mayBeEmptyList ||
    mayBeWrapped ||
    hasJsonComma ||
    lines.every(isCells)
  return isAmbiguous
    ? assumed('Assumes that each line is one item of text.')
    : safe('Adds the hyphens, and quotes what would be read as a key.')
}
