import { type Edit, insert } from '../../core/edit'
import { plural } from '../../core/text'
import type { Header } from '../../toon/header'
import { assumed, type Fix, type Rule, safe } from '../rule'
import { hasKeyColon, isImplied, readTextItem } from '../shapes'

interface Bare {
  at: number
  lines: number
  /** How many of them look like `key: value`. */
  keyed: number
  edits: Edit[]
}

export const missingHyphen: Rule = {
  code: 'missing-hyphen',
  summary:
    'List items have no hyphen. Each line becomes one item and stays text, provided that the count bears that out.',
  example: {
    broken: 'notes[2]:\n  ship it\n  note: late',
    repaired: 'notes[2]:\n  - ship it\n  - "note: late"',
    fix: 'safe',
  },
  recover(reader, tell) {
    const lists = new Map<Header, Bare>()
    return {
      member(header, members, from, to, isItem) {
        if (header.fields || isItem || !Array.isArray(members)) return undefined
        const bare = lists.get(header) ?? { at: from, lines: 0, keyed: 0, edits: [] }
        lists.set(header, bare)
        const { value, edits } = readTextItem(reader, from, to)
        members.push(value)
        bare.lines++
        if (hasKeyColon(reader.text, from, to)) bare.keyed++
        bare.edits.push(insert(from, '- '), ...edits)
        if (reader.lines.column > reader.taken.column + 1 || isImplied(header)) reader.frame!.doubtful = true
        if (isImplied(header) && bare.lines === 1)
          tell({ at: from, message: 'This line stands among list items, but has no hyphen.' })
        reader.skipBelow(reader.taken.column + 1)
        return true
      },
      checkCount(header, found) {
        const bare = lists.get(header)
        if (!bare) return undefined
        lists.delete(header)
        const fix = reader.frame?.doubtful ? undefined : fixFor(bare, header.count, found)
        const advice = fix
          ? ''
          : ' Put "- " before each item, and indent the further fields of an object under its first.'
        tell({
          at: bare.at,
          message: `${plural(bare.lines, 'line in this list has', 'lines in this list have')} no "- ".${advice}`,
          fix: fix && { ...fix, edits: bare.edits },
        })
        reader.hasStrays ||= !fix
        // Unless each line is surely an item, the count says nothing more.
        return fix ? undefined : true
      },
    }
  },
}

function fixFor({ lines, keyed }: Bare, declared: number, found: number): Fix | undefined {
  const sure = safe('Adds the hyphens, and quotes what would be read as a key.')
  const unsure = assumed('Assumes that each line is one item of text.')
  if (found === declared) return sure
  if (Number.isNaN(declared)) return keyed === lines && lines > 1 ? unsure : sure
  if (found < declared) return sure
  return keyed > 0 ? undefined : unsure
}
