import { insert, remove } from '../../core/edit'
import { closingQuote, readName } from '../../toon/token'
import { assumed, type LintRule, safe } from '../rule'
import { quoteEdit } from '../shapes'

const COMMENT_START = /^[,;]? *(?:#|\/\/)/

export const textAfterQuote: LintRule = {
  code: 'text-after-quote',
  summary:
    'A value begins with a quote, and goes on after its closing quote. Taking the rest as a comment or a JSON comma is an assumption.',
  example: { broken: 'ask: "Why?" (first)', repaired: 'ask: "\\"Why?\\" (first)"', fix: 'safe' },
  recover: (reader, addFinding) => ({
    fault({ kind, start, end }) {
      if (kind !== 'text-after-quote') {
        return undefined
      }
      const { text, taken } = reader
      const after = closingQuote(text, start, end) + 1
      const rest = text.slice(after, end)
      const message =
        'Text follows the closing quote. A value that begins with a quote must be quoted whole.'
      const isComment = COMMENT_START.test(rest)
      if (end === taken.to && (isComment || rest === ',' || rest === ';')) {
        const fix = isComment
          ? assumed(
              'Assumes that the rest is a comment, and moves it above.',
              insert(taken.start, rest.replace(COMMENT_START, '#') + reader.lineEnd),
            )
          : assumed('Assumes that the sign is left over from JSON or code.')
        fix.edits.push(remove(after, end))
        addFinding({ at: after, message, fix })
        return readName(text, start, after, reader.report)
      }
      const hasEscapes = text.slice(start, after).includes('\\')
      const value = hasEscapes
        ? `"${readName(text, start, after, () => {})}"${rest}`
        : text.slice(start, end)
      // Quotes at both ends may be the string's own, with the inner ones left unescaped.
      const isAmbiguous = hasEscapes || value.endsWith('"')
      const escapesNote = hasEscapes ? ', and reads the escapes between them' : ''
      const does = `Takes all of it as text, its quotes included${escapesNote}.`
      const edit = quoteEdit(start, end, value)
      const fix = isAmbiguous ? assumed(does, edit) : safe(does, edit)
      addFinding({ at: after, message, fix })
      return value
    },
  }),
}
