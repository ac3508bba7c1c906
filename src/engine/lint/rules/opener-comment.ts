import { insert, remove } from '../../core/edit'
import { assumed, type LintRule } from '../rule'

const COMMENTED = /^([^:"#]+(?::[|\t]?\][^:"#]*)?:) +(# .*)$/

export const openerComment: LintRule = {
  code: 'opener-comment',
  summary: 'A comment follows a key or header that has lines under it, and is read as its value.',
  example: { broken: 'db: # main\n  port: 1', repaired: '# main\ndb:\n  port: 1', fix: 'assumed' },
  recover: (reader, addFinding) => ({
    field(object, from, to, column) {
      if (reader.lines.column <= column) {
        return undefined
      }
      const [, opener, comment] = COMMENTED.exec(reader.text.slice(from, to)) ?? []
      if (!opener || !comment) {
        return undefined
      }
      const end = from + opener.length
      const above = insert(reader.taken.start, comment + reader.lineEnd)
      const fix = assumed(
        'Assumes that the rest is a comment, and moves it above.',
        above,
        remove(end, to),
      )
      addFinding({
        at: to - comment.length,
        message: 'A comment must have a line of its own; this is read as a value.',
        fix,
      })
      reader.field(object, from, end, column)
      return true
    },
  }),
}
