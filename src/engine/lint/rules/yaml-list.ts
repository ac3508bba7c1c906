import { type Edit, insert } from '../../core/edit'
import { replaceEvery } from '../../core/replace'
import { plural } from '../../core/text'
import type { Value } from '../../core/value'
import type { Key } from '../../toon/header'
import { INDENT_WIDTH } from '../../toon/lines'
import { type Fix, type LintRule, safe } from '../rule'
import { hasColon, hasKeyColon, impliedHeader, isImplied, quoteEdit } from '../shapes'
import { isBullet } from './bullet'

/** An empty array, or the start of a header. */
const TOON_ARRAY = /^\[(?:\]$|[^\]]*\][:{])/

export const yamlList: LintRule = {
  code: 'yaml-list',
  summary:
    'A list has hyphens but no `[count]` in its header. A warning when TOON can read the items as keys.',
  example: {
    broken: 'tags:\n  - red\n  - http://a.test',
    repaired: 'tags[2]:\n  - red\n  - "http://a.test"',
    fix: 'safe',
  },
  recover(reader, addFinding) {
    // One fix for each list that is being read, innermost last. Its items add their edits to it.
    const fixes: Fix[] = []
    const startsList = (): boolean =>
      reader.lines.isItem || isBullet(reader.text, reader.lines.from)

    function readList(
      at: number,
      parent: number,
      key: Key | undefined,
      headerEdit: (count: number) => Edit,
    ): Value {
      const implied = impliedHeader(at)
      const fix = safe('Declares the count.')
      fixes.push(fix)
      reader.enter('list', at, key, implied)
      const items = reader.members(implied, parent) as Value[]
      const isSure = !reader.frame?.isCountUnreliable
      reader.leave()
      fixes.pop()
      fix.edits.push(headerEdit(items.length))
      fix.movesLines = !key
      if (!isSure) {
        reader.forbidReindent()
      }
      const message = `This is a YAML list. In TOON its header declares its ${plural(items.length, 'item')}: "[${items.length}]:".`
      addFinding({ at, message, fix: isSure ? fix : undefined })
      return items
    }

    return {
      document() {
        if (!startsList()) {
          return undefined
        }
        const { start, from, column } = reader.lines
        const list = readList(from, column - INDENT_WIDTH, undefined, (count) =>
          insert(start, `[${count}]:${reader.lineEnd}`),
        )
        reader.checkEnd()
        return list
      },
      below(key, to, column) {
        const keyColumn = reader.columnAt(key.start)
        if (!startsList() || reader.lines.column < Math.min(column, keyColumn)) {
          return undefined
        }
        return readList(key.end, column, key, (count) => ({
          start: key.end,
          end: Math.max(key.end, to - 1),
          text: `[${count}]`,
        }))
      },
      take() {
        const [fix] = fixes
        const isAmongRootItems = reader.depth === 1 && reader.openSpans > 0
        if (fix && isAmongRootItems && reader.text[reader.lines.commentAt] === '#') {
          fix.level = 'assumed'
          fix.does =
            'Declares the count. Assumes that "#" begins a comment, not a Markdown heading.'
        }
      },
      item(from, to) {
        const { text, frame } = reader
        const fix = fixes.at(-1)
        if (!fix || !frame || !isImplied(frame.header)) {
          return undefined
        }
        if (text.startsWith('- ', from)) {
          reader.markCountUnreliable()
        }
        const line = text.slice(from, to)
        if (line.startsWith('{') || (line.startsWith('[') && !TOON_ARRAY.test(line))) {
          fix.level = 'assumed'
          fix.does = 'Declares the count. Assumes that an item in brackets or braces is text.'
          fix.edits.push(quoteEdit(from, to, line))
          reader.countValue()
          return line
        }
        if (line === '' && reader.lines.column <= reader.taken.column) {
          fix.level = 'assumed'
          fix.does = 'Declares the count. Assumes that an empty item is {}, not null as in YAML.'
          return undefined
        }
        if (/^'(?:[^']|'')*'$/.test(line) && line.includes(':')) {
          const value = replaceEvery(line.slice(1, -1), /''/g, "'")
          fix.level = 'assumed'
          fix.does = 'Declares the count. Assumes that single quotes are quotes, as in YAML.'
          fix.edits.push(quoteEdit(from, to, value))
          reader.countValue()
          return value
        }
        // In YAML only a colon with a space after it makes a key, so a URL or a time is text.
        if (!hasColon(text, from, to) || hasKeyColon(text, from, to) || text[from] === '"') {
          return undefined
        }
        if (reader.lines.column > reader.taken.column || /^[\w.-]*\[\d+:/.test(line)) {
          return undefined
        }
        reader.countValue()
        fix.edits.push(quoteEdit(from, to, line))
        return line
      },
    }
  },
  watch: (_text, addFinding) => ({
    initials: '-',
    key({ name, start }) {
      if (name.startsWith('- ')) {
        addFinding({
          at: start,
          message:
            'This looks like a list item, but without a "[count]" header above it, it is read as a key that begins with "- ".',
        })
      }
    },
  }),
}
