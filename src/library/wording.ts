import { Problem } from '../engine/core/problem'
import { type HostWords, rewordProblem } from '../engine/core/wording'

export const PROGRAM_WORDS: HostWords = {
  option(name, value) {
    if (value === '') {
      return `the option ${name}`
    }
    return /^(true|false|\d+)$/.test(value) ? `{ ${name}: ${value} }` : `{ ${name}: '${value}' }`
  },
  operation: (name) => `${name}()`,
  hints: {
    'empty-body': 'Pass text that holds the data.',
    'unknown-format': 'Name the format with from=.',
    'wrong-format': 'Name its format, as in from=json.',
    'invalid-toon': 'Call /v1/validate to see every fault, or add repair=safe.',
    'lines-stripped': 'Check that nothing removed its line breaks.',
    'invalid-option': "See the option's type for its values.",
    'not-acceptable': 'Choose another format with format=.',
    'too-large': 'Split the data.',
    'unsafe-repair': 'Mend the text by hand; /v1/validate lists its faults.',
  },
}

/** Does the work, and words any refusal for a program's author. */
export function inProgramWords<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw error instanceof Problem ? rewordProblem(error, PROGRAM_WORDS) : error
  }
}

/** Without types, a caller may pass bytes or a parsed value by mistake. */
export function textOf(given: unknown): string {
  if (typeof given !== 'string') {
    throw new TypeError(`The text must be a string, not ${given === null ? null : typeof given}.`)
  }
  return given
}
