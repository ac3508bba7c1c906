import { Problem } from '../engine/core/problem'
import type { Body } from './body'

const HINT =
  'If this was a file, curl -d has stripped its line breaks. Send it with --data-binary @file.'

/** What lines of TOON or YAML look like once they are run together. */
const RUN_TOGETHER = [
  /^[^:"]+: {2,}[^\s:][^:]*:/,
  /^[^:"]+: (?:-?\d+(?:\.\d+)?|true|false|null)[A-Za-z_][\w.]*(?:\[\d+\][^:]*)?:(?: |$)/,
  /^[^:"]+(?:: [^:"]*[^\s:"]){2}: [^"]*$|^[^:"]+: [^:"]*\w\[\d+\](?:\{[^:]*\})?:/,
  /^#[^:]*\w: /,
]

/** Reads a body, and notices one whose line breaks `curl -d @file` removed. Such text is often still valid, as something else. */
export function noticingStripped<Result>(
  { text, mayBeStripped }: Body,
  read: () => Result,
): Result {
  if (!mayBeStripped) {
    return read()
  }
  const start = text.slice(0, 2000)
  if (!/^\s*[[{]/.test(start) && RUN_TOGETHER.some((sign) => sign.test(start))) {
    throw new Problem(
      'lines-stripped',
      'The body is one line that reads like several run together.',
      {
        hint: `${HINT} If it is one line, label it with Content-Type.`,
      },
    )
  }
  try {
    return read()
  } catch (error) {
    // JSON does not need its line breaks, unless it is JSON Lines.
    const isAboutLines =
      error instanceof Problem &&
      /^(invalid-(toon|csv|yaml|toml|document)|unknown-format)$/.test(error.code)
    if (
      !(error instanceof Problem) ||
      !(isAboutLines || (error.code === 'invalid-json' && /[}\]]\s*[[{]/.test(text)))
    ) {
      throw error
    }
    throw new Problem(error.code, error.message, {
      ...error.facts,
      hint: `${HINT} Otherwise: ${error.hint}`,
    })
  }
}
