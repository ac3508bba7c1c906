// The engine writes an option as `from=yaml` and an operation as `/v1/validate`. A host that
// spells them in another way rewords its messages here.

import { Problem, type ProblemCode } from './problem'

/** How one host speaks to its user. */
export interface HostWords {
  /** `value` is empty where only the option is named. */
  option(name: string, value: string): string
  operation(name: string): string
  /** These replace the default hints of their codes. */
  hints: Partial<Record<ProblemCode, string>>
}

const OPTION_NAMES =
  'from|format|types|header|charset|repair|recount|level|strict|unpack|path|search|fields|exclude|keep|sort|offset|limit|outline|pack|max_tokens|formulas|delimiter|indent'
/** Text in double quotes is matched first and kept, because it is the user's own. */
const HOST_TERMS = new RegExp(
  String.raw`"(?:[^"\\]|\\.)*"|\b(${OPTION_NAMES})=([\w-]*)|/v1/(\w+)|\b([Tt]he) body\b`,
  'g',
)

/** A message, note or hint in the host's own terms. */
export function reword(text: string, words: HostWords): string {
  return text.replace(HOST_TERMS, (match, option, value, operation, article) => {
    if (option) {
      return words.option(option, value)
    }
    if (operation) {
      return words.operation(operation)
    }
    return article ? `${article} input` : match
  })
}

/** The problem with its message and hint in the host's own terms. */
export function rewordProblem(problem: Problem, words: HostWords): Problem {
  const { code, message, facts } = problem
  const hint = reword(facts.hint ?? words.hints[code] ?? problem.hint, words)
  // jq's messages show the user's own program and data, without quotes.
  const isFromJq = code === 'invalid-jq' || code === 'jq-failed'
  return new Problem(code, isFromJq ? message : reword(message, words), { ...facts, hint })
}
