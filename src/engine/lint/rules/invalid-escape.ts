import { replaceEvery } from '../../core/replace'
import { explainFault } from '../../toon/explain'
import { assumed, type LintRule, safe } from '../rule'
import { quoteEdit } from '../shapes'

export const invalidEscape: LintRule = {
  code: 'invalid-escape',
  summary:
    'A string has an escape that TOON lacks. JSON’s `\\/` and surrogate pairs are safe to respell; any other reading is an assumption.',
  example: { broken: 'url: "a\\/b \\ud83d\\ude00"', repaired: 'url: "a/b 😀"', fix: 'safe' },
  recover: (reader, addFinding) => ({
    fault(fault) {
      if (fault.kind !== 'escape') {
        return undefined
      }
      const token = reader.text.slice(fault.start, fault.end)
      const asJson = parseJsonString(token)
      const finding = { at: fault.at, message: explainFault(fault, reader.text) }
      if (asJson?.isWellFormed() === false) {
        addFinding({
          ...finding,
          message:
            'This string holds half of a surrogate pair; it was probably cut inside an emoji.',
        })
        return true
      }
      // "src\foo\bar" is valid JSON too, but nobody meant a form feed and a backspace by it.
      const isLiteral =
        /^"[A-Za-z]:\\[^\\]/.test(token) || /\\[bf]/.test(token.replaceAll('\\\\', ''))
      const respelt = isLiteral
        ? undefined
        : parseJsonString(replaceEvery(token, /\\./g, (pair) => (pair === "\\'" ? "'" : pair)))
      const value = respelt ?? withLiteralBackslashes(token.slice(1, -1))
      const edit = quoteEdit(fault.start, fault.end, value)
      let fix = safe('Respells the escapes.', edit)
      if (respelt === undefined) {
        fix = assumed(
          'Assumes that its backslashes stand for themselves, except before a quote or a backslash.',
          edit,
        )
      } else if (asJson === undefined) {
        fix = assumed("Assumes that \\' means an apostrophe.", edit)
      }
      addFinding({ ...finding, fix })
      return value
    },
  }),
}

/** The two backslashes that begin a UNC path are both meant. */
function withLiteralBackslashes(text: string): string {
  const meant = (_escape: string, uncStart?: string, sign = ''): string => uncStart ?? sign
  return replaceEvery(text, /^(\\\\(?=\w))|\\(["'\\])/g, meant)
}

function parseJsonString(token: string): string | undefined {
  try {
    return JSON.parse(replaceEvery(token, /\t/g, '\\t'))
  } catch {
    return undefined
  }
}
