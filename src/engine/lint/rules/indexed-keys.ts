import { type Edit, insert } from '../../core/edit'
import { setOwn, type Value } from '../../core/value'
import type { Lines } from '../../toon/lines'
import { skipSpaces } from '../../toon/token'
import { assumed, moving, type Rule } from '../rule'
import { hasKeyColon, readTextItem } from '../shapes'

export const indexedKeys: Rule = {
  code: 'indexed-keys',
  summary: 'Brackets are used as indexes, where TOON reads a count.',
  example: {
    broken: 'picks[0]: red\npicks[1]: blue',
    repaired: 'picks[2]:\n  - red\n  - blue',
    fix: 'assumed',
  },
  recover: (reader, tell) => ({
    field(object, from, to, column) {
      const { text } = reader
      const [, name, first] = /^([^\s:"[]+)\[([01])\]:/.exec(text.slice(from, to)) ?? []
      if (!name) {
        return undefined
      }
      const label = (count: number): string => `${name}[${Number(first) + count}]:`

      /** Moves past one element's lines. It holds a value on its own line, or an object's fields below it. */
      const passElement = (ahead: Lines, isInline: boolean): boolean => {
        const hasFields =
          ahead.column > column &&
          ahead.commentAt < 0 &&
          !ahead.isItem &&
          hasKeyColon(text, ahead.from, ahead.to)
        if (isInline ? ahead.column > column : !hasFields) {
          return false
        }
        while (ahead.column > column) {
          ahead.advance()
        }
        return true
      }
      const ahead = reader.lines.fork()
      let count = passElement(ahead, from + label(0).length < to) ? 1 : 0
      while (count > 0 && ahead.column === column && text.startsWith(label(count), ahead.from)) {
        const isInline = ahead.from + label(count).length < ahead.to
        ahead.advance()
        if (!passElement(ahead, isInline)) {
          break
        }
        count++
      }
      if (count < 2) {
        return undefined
      }

      const key = reader.key(object, from, from + name.length)
      const items: Value[] = []
      reader.enter('list', from, key)
      const edits: Edit[] = [
        insert(from, `${name}[${count}]:${reader.lineEnd}${reader.properIndent}`),
      ]
      for (let index = 0; index < count; index++) {
        if (index > 0) {
          reader.take()
        }
        if (index === 0) {
          reader.openSpans++
        }
        const start = index === 0 ? from : reader.taken.from
        const value = skipSpaces(text, start + label(index).length, reader.taken.to)
        if (value < reader.taken.to) {
          const item = readTextItem(reader, value, reader.taken.to)
          items.push(item.value)
          edits.push({ start, end: value, text: '- ' }, ...item.edits)
        } else {
          reader.pass()
          edits.push({ start, end: reader.taken.from, text: '- ' })
          items.push(reader.item(reader.taken.from, reader.taken.to, reader.taken.column - 2))
        }
      }
      reader.openSpans--
      reader.leave()
      setOwn(object, name, items)
      const fix = moving({ ...assumed('Assumes that they are the items of one list.'), edits })
      tell({
        at: key.end,
        message:
          'These brackets number the elements, but in TOON they hold the length of an array.',
        fix,
      })
      return true
    },
  }),
}
