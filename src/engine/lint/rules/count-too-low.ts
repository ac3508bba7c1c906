import { countMembers } from '../../toon/explain'
import { assumed, type LintRule } from '../rule'
import { countFix } from '../shapes'

export const countTooLow: LintRule = {
  code: 'count-too-low',
  summary:
    'There are more rows or items than declared. On one line, an extra comma may be prose, so that is an assumption.',
  example: {
    broken: 'pets[1]{name}:\n  Rex\n  Fi',
    repaired: 'pets[2]{name}:\n  Rex\n  Fi',
    fix: 'safe',
  },
  recover: (reader, addFinding) => ({
    checkCount(header, found) {
      if (found <= header.count || reader.frame?.isCountUnreliable) {
        return undefined
      }
      const edit = { ...header.countSpan, text: `${found}` }
      const isInline = reader.frame?.form === 'inline'
      const fix = isInline
        ? assumed('Assumes that every delimiter separates two values.', edit)
        : countFix(reader, header, found)
      const advice = isInline ? ' If a value holds the delimiter, quote it.' : ''
      addFinding({
        at: edit.start,
        message: `The header declares ${countMembers(header, header.count)}, but there ${found === 1 ? 'is' : 'are'} ${found}.${advice}`,
        fix,
      })
      return true
    },
  }),
}
