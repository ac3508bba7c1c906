import type { Header } from '../../toon/header'
import { mayBeCheckbox, mayBeOneValue, mayBeUnit } from '../doubts'
import { assumed, type Fix, type LintRule } from '../rule'
import { countFix } from '../shapes'
import type { TolerantReader } from '../tolerant-reader'

export const missingCount: LintRule = {
  code: 'missing-count',
  summary:
    'The brackets of a header are empty, or hold a placeholder such as `N`. Where that may be a unit, or the values one text, counting them is an assumption.',
  example: { broken: 'tags[N]: red,blue', repaired: 'tags[2]: red,blue', fix: 'safe' },
  recover: (reader, addFinding) => ({
    checkCount(header, found) {
      const { count, countSpan } = header
      if (!Number.isNaN(count)) {
        return undefined
      }
      // "[3 items]" still says how many there should be.
      const stated = Number.parseInt(reader.text.slice(countSpan.start, countSpan.end), 10)
      const fix =
        reader.frame?.isCountUnreliable || found < stated
          ? undefined
          : fixFor(reader, header, found)
      const cut =
        found < stated ? ` There are fewer than ${stated}, so the text may have been cut.` : ''
      addFinding({
        at: countSpan.start,
        message: `The brackets must hold the number of items.${cut}`,
        fix,
      })
      return true
    },
  }),
}

function fixFor(reader: TolerantReader, header: Header, found: number): Fix {
  const { text, frame, taken } = reader
  const fix = countFix(reader, header, found)
  if (Array.isArray(frame?.members) && mayBeUnit(text, header, frame.members)) {
    return assumed(`Declares ${found}. Assumes that the letter is no unit or index.`, ...fix.edits)
  }
  if (mayBeCheckbox(text, header)) {
    return assumed(`Declares ${found}. Assumes that the brackets are no checkbox.`, ...fix.edits)
  }
  if (frame?.form === 'inline' && mayBeOneValue(text, header, taken.to)) {
    return assumed(`Declares ${found}. Assumes that this is a list, not one value.`, ...fix.edits)
  }
  return fix
}
