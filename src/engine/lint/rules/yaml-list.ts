import { type Edit, insert } from '../../core/edit'
import { plural } from '../../core/text'
import type { Value } from '../../core/value'
import type { Key } from '../../toon/header'
import { assumed, type Fix, type Rule, safe } from '../rule'
import { hasColon, hasKeyColon, impliedHeader, isImplied, quoting } from '../shapes'
import { isBullet } from './bullet'

export const yamlList: Rule = {
  code: 'yaml-list',
  summary:
    'A list has hyphens but no `[count]` in its header. A warning when TOON can read the items as keys.',
  example: {
    broken: 'tags:\n  - red\n  - http://a.test',
    repaired: 'tags[2]:\n  - red\n  - "http://a.test"',
    fix: 'safe',
  },
  recover(reader, tell) {
    const fixes: Fix[] = []
    const startsList = (): boolean =>
      reader.lines.isItem || isBullet(reader.text, reader.lines.from)

    function readList(
      at: number,
      parent: number,
      key: Key | undefined,
      header: (count: number) => Edit,
    ): Value {
      const implied = impliedHeader(at)
      const fix = safe('Declares the count.')
      fixes.push(fix)
      reader.enter('list', at, key, implied)
      const items = reader.members(implied, parent) as Value[]
      const isSure = !reader.frame?.doubtful
      reader.leave()
      fixes.pop()
      fix.edits.push(header(items.length))
      fix.movesLines = !key
      reader.hasStrays ||= !isSure
      const message = `This is a YAML list. In TOON its header declares its ${plural(items.length, 'item')}: "[${items.length}]:".`
      tell({ at, message, fix: isSure ? fix : undefined })
      return items
    }

    return {
      document() {
        if (!startsList()) {
          return undefined
        }
        const { start, from, column } = reader.lines
        const list = readList(from, column - 2, undefined, (count) =>
          insert(start, `[${count}]:${reader.lineEnd}`),
        )
        if (!reader.lines.done) {
          reader.report({
            kind: 'trailing-content',
            start: reader.lines.from,
            end: reader.lines.to,
          })
        }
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
      item(from, to) {
        const { text, frame } = reader
        if (!frame || !isImplied(frame.header)) {
          return undefined
        }
        if (text.startsWith('- ', from)) {
          frame.doubtful = true
        }
        const line = text.slice(from, to)
        if (/^'(?:[^']|'')*'$/.test(line) && line.includes(':')) {
          const value = line.slice(1, -1).replaceAll("''", "'")
          const fix = fixes.at(-1)!
          Object.assign(
            fix,
            assumed('Declares the count. Assumes that single quotes are quotes, as in YAML.'),
            {
              edits: fix.edits,
            },
          )
          fix.edits.push(quoting(from, to, value))
          reader.countValue()
          return value
        }
        // In YAML only a colon with a space after it makes a key, so a URL or a time is text.
        if (!hasColon(text, from, to) || hasKeyColon(text, from, to) || text[from] === '"') {
          return undefined
        }
        if (
          reader.lines.column > reader.taken.column ||
          /^[\w.-]*\[\d+:/.test(text.slice(from, to))
        ) {
          return undefined
        }
        reader.countValue()
        fixes.at(-1)?.edits.push(quoting(from, to, text.slice(from, to)))
        return text.slice(from, to)
      },
    }
  },
  watch: (_text, tell) => ({
    key({ name, start }) {
      if (name.startsWith('- ')) {
        tell({
          at: start,
          message:
            'This looks like a list item, but without a "[count]" header above it, it is read as a key that begins with "- ".',
        })
      }
    },
  }),
}
