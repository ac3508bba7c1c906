import { explainFault } from '../../toon/explain'
import { assumed, type Rule, safe } from '../rule'
import { quoting } from '../shapes'

export const invalidEscape: Rule = {
  code: 'invalid-escape',
  summary:
    'A string has an escape that TOON lacks. Those of JSON are safe to respell; taking a backslash as itself is an assumption.',
  example: { broken: 'url: "a\\/b \\ud83d\\ude00"', repaired: 'url: "a/b 😀"', fix: 'safe' },
  recover: (reader, tell) => ({
    fault(fault) {
      if (fault.kind !== 'escape') return undefined
      const token = reader.text.slice(fault.start, fault.end)
      const asJson = parseJsonString(token)
      const finding = { at: fault.at, message: explainFault(fault, reader.text) }
      if (asJson?.isWellFormed() === false) {
        tell({
          ...finding,
          message: 'This string holds half of a surrogate pair; it was probably cut inside an emoji.',
        })
        return true
      }
      // "C:\bin\foo" is valid JSON too, but nobody meant a backspace and a form feed by it.
      const isJson = asJson !== undefined && !/^"[A-Za-z]:\\[^\\]/.test(token)
      const value = isJson ? asJson : token.slice(1, -1).replace(/\\(["'\\])/g, '$1')
      const edit = quoting(fault.start, fault.end, value)
      tell({
        ...finding,
        fix: isJson
          ? safe('Respells the escapes.', edit)
          : assumed('Assumes that its backslashes stand for themselves, except before a quote or a backslash.', edit),
      })
      return value
    },
  }),
}

function parseJsonString(token: string): string | undefined {
  try {
    return JSON.parse(token.replaceAll('\t', '\\t'))
  } catch {
    return undefined
  }
}
