import { type Edit, insert } from '../../core/edit'
import { plural } from '../../core/text'
import type { Header } from '../../toon/header'
import { countCells } from '../../toon/token'
import { assumed, type Fix, type Rule, safe } from '../rule'
import { hasKeyColon, isImplied, readTextItem } from '../shapes'

interface Bare {
  at: number
  lines: string[]
  /** The keys of those that look like `key: value`, and not like a sentence. */
  keys: string[]
  /** One of those follows an object, whose field it may be. */
  followsObject: boolean
  hasColon?: true
  edits: Edit[]
}

export const missingHyphen: Rule = {
  code: 'missing-hyphen',
  summary:
    'List items have no hyphen. Each line becomes one item and stays text, provided that the count bears that out and the lines do not look like objects or rows.',
  example: {
    broken: 'notes[2]:\n  ship it\n  note: late',
    repaired: 'notes[2]:\n  - ship it\n  - "note: late"',
    fix: 'safe',
  },
  recover(reader, tell) {
    const lists = new Map<Header, Bare>()
    return {
      member(header, members, from, to, isItem) {
        if (header.fields || isItem || !Array.isArray(members)) {
          return undefined
        }
        const bare = lists.get(header) ?? {
          at: from,
          lines: [],
          keys: [],
          followsObject: false,
          edits: [],
        }
        lists.set(header, bare)
        const line = reader.text.slice(from, to)
        const isArray = /^\[\d+[|\t]?\]:/.test(line)
        const { value, edits } = isArray
          ? { value: reader.item(from, to, reader.taken.column), edits: [] }
          : readTextItem(reader, from, to)
        if (!isArray && hasKeyColon(reader.text, from, to)) {
          const key = line.slice(0, line.indexOf(':'))
          if (key.split(' ').length <= 3) {
            bare.keys.push(key)
          }
          bare.hasColon = true
          bare.followsObject ||= typeof (members.at(-1) ?? '') === 'object'
        }
        members.push(value)
        bare.lines.push(isArray ? '' : line)
        bare.edits.push(insert(from, '- '), ...edits)
        if (reader.lines.column > reader.taken.column + 1 || isImplied(header)) {
          reader.frame!.doubtful = true
        }
        if (isImplied(header) && bare.lines.length === 1) {
          tell({ at: from, message: 'This line stands among list items, but has no hyphen.' })
        }
        reader.skipBelow(reader.taken.column + 1)
        return true
      },
      checkCount(header, found) {
        const bare = lists.get(header)
        if (!bare) {
          return undefined
        }
        lists.delete(header)
        const areRows = looksLikeRows(bare.lines, header)
        const fix = reader.frame?.doubtful || areRows ? undefined : fixFor(bare, header, found)
        if (fix?.level === 'assumed') {
          reader.frame!.assumes = true
        }
        const advice = areRows
          ? ' They look like rows, so name their fields in the header, as in "key[2]{id,name}:".'
          : ' Put "- " before each item, and indent the further fields of an object under its first.'
        tell({
          at: bare.at,
          message: `${plural(bare.lines.length, 'line in this list has', 'lines in this list have')} no "- ".${fix ? '' : advice}`,
          fix: fix && { ...fix, edits: bare.edits },
        })
        reader.hasStrays ||= !fix
        // Unless each line is surely an item, the count says nothing more.
        return fix ? undefined : true
      },
    }
  },
}

function looksLikeRows(lines: string[], { delimiter }: Header): boolean {
  const widths = new Set(lines.map((line) => countCells(line, 0, line.length, delimiter)))
  const isTight = (line: string): boolean =>
    !line.includes(`${delimiter} `) && !line.endsWith(delimiter)
  return lines.length > 1 && widths.size === 1 && !widths.has(1) && lines.every(isTight)
}

function fixFor(
  { lines, keys, followsObject, hasColon }: Bare,
  { count, delimiter }: Header,
  found: number,
): Fix | undefined {
  const areAllKeyed = keys.length === found
  const areObjects =
    followsObject || (areAllKeyed && new Set(keys).size < found && !keys[0]!.includes(' '))
  if (areObjects || (found > count && hasColon)) {
    return undefined
  }
  // Among hyphenated items, only the count tells an item from the rest of a wrapped one.
  const mayBeWrapped = lines.length < found && found !== count
  const isCells = (line: string): boolean =>
    countCells(line, 0, line.length, delimiter) > 1 &&
    line.split(delimiter).every((cell) => cell.trim().split(' ').length <= 3)
  const hasJsonComma = lines.some((line) => /[^"],$/.test(line))
  return found > count || areAllKeyed || mayBeWrapped || hasJsonComma || lines.every(isCells)
    ? assumed('Assumes that each line is one item of text.')
    : safe('Adds the hyphens, and quotes what would be read as a key.')
}
