import type { LintRule } from '../rule'
import type { TolerantReader } from '../tolerant-reader'

/** A line whose only quote follows text, and ends the line or a cell. */
const CLOSES_STRING = /^[^"]*[^"\\ ,|\t]"(?:[,|\t][^"]*)?$/

export const unterminatedString: LintRule = {
  code: 'unterminated-string',
  summary: 'A quote does not close on its line. The text may have been cut, or may go on below.',
  example: { broken: 'note: "half', repaired: 'note: "half"' },
  recover: (reader, addFinding) => ({
    fault({ kind, start }) {
      if (kind !== 'unterminated-string') {
        return undefined
      }
      addFinding({
        at: start,
        message:
          'This string has no closing quote on its line. Close it, and write line breaks in it as \\n.',
      })
      skipRestOfString(reader)
      return true
    },
  }),
}

/**
 * If the next quote closes the string, the lines up to it are its text, and have no faults of their
 * own.
 */
function skipRestOfString(reader: TolerantReader): void {
  const ahead = reader.lines.fork()
  const line = (): string => reader.text.slice(ahead.from, ahead.to)
  while (!ahead.done && !line().includes('"')) {
    ahead.advance()
  }
  if (!CLOSES_STRING.test(line())) {
    return
  }
  while (reader.lines.start <= ahead.start && !reader.lines.done) {
    reader.pass()
  }
  reader.markLineUnfixable()
  reader.forbidReindent()
}
