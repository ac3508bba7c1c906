import { NUMBER_PATTERN } from '../core/number'
import { Problem } from '../core/problem'
import { withLineFeeds } from '../core/text'
import { hasColon } from '../lint/shapes'
import { Lines } from '../toon/lines'
import { closingQuote } from '../toon/token'
import { SEPARATOR_LINE } from './csv-read'
import { sniffDelimiter } from './csv-records'
import type { FormatName } from './formats'
import { readJson } from './json'

const ROOT_HEADER = /^\[#?\w*:?[\t|]?\](?:\{|:)/
const FENCE_OR_COMMENT = /^(?:(?:```|~~~)(?!toon)\w*\s*[[{]|\/[/*])/
const KEY_LINE = /^(?:"[^"]*"|[^,;\t"[:]*)(?:\[[^\]]*\](?:\{.*\})?)?:(?: |$)/
export const FENCE = /^\uFEFF?(?:```|~~~)/
const SAMPLE_LENGTH = 32_000

/** The format that unlabelled text resembles. It is then read as that alone, so broken text is never misread. */
export function detectFormat(source: string): FormatName {
  const text = withLineFeeds(source)
  const start = text.trimStart()
  if (
    FENCE.test(start) &&
    !FENCE_OR_COMMENT.test(start) &&
    !/^\S+ ?toon|^\S{3}\n[^\n]*:/.test(start)
  ) {
    throw fenced()
  }
  if (isJsonLines(start)) {
    return 'jsonl'
  }
  if (
    /^\[{1,2}[a-z_][\w.-]*\]{1,2}\r?\n|^(?:#.*\n\s*)*[\w.-]+ = |^(?:---\r?\n|%YAML)/i.test(
      start.slice(0, SAMPLE_LENGTH),
    ) &&
    !/^\[(true|false|null)\]/.test(start)
  ) {
    throw new Problem(
      'unknown-format',
      'The body looks like YAML or TOML, which must be labelled.',
      {
        hint: 'Add from=yaml or from=toml.',
      },
    )
  }
  if (resemblesJson(start)) {
    return 'json'
  }
  const delimited = delimitedFormat(text.slice(0, SAMPLE_LENGTH))
  if (delimited) {
    return delimited
  }
  const lines = new Lines(text, 2, 'tolerant')
  if (lines.done || hasColon(text, lines.from, lines.to) || FENCE.test(start)) {
    return 'toon'
  }
  // A key that lacks its colon still has lines indented under it.
  lines.advance()
  if (lines.column > 0 && hasColon(text, lines.from, lines.to)) {
    return 'toon'
  }
  throw new Problem(
    'unknown-format',
    'The body is not JSON, JSON Lines, TOON, CSV or TSV; it looks like plain text.',
  )
}

export const fenced = (): Problem =>
  new Problem('unknown-format', 'The body is wrapped in a Markdown code fence.', {
    line: 1,
    column: 1,
    hint: 'Remove the fence lines.',
  })

export function resemblesJson(start: string): boolean {
  if (start.startsWith('{') || FENCE_OR_COMMENT.test(start)) {
    return true
  }
  if (start.startsWith('[')) {
    return !ROOT_HEADER.test(start)
  }
  const whole = start.trimEnd()
  if (whole.startsWith('"')) {
    return closingQuote(whole, 0, whole.length) >= whole.length - 1
  }
  return NUMBER_PATTERN.test(whole) || ['true', 'false', 'null'].includes(whole)
}

/** A whole value on the first line, and one that begins alike on the next. */
function isJsonLines(start: string): boolean {
  const end = start.indexOf('\n')
  const next =
    end < 0
      ? ''
      : start
          .slice(end, end + SAMPLE_LENGTH)
          .trimStart()
          .split('\n', 1)[0]!
  if (!resemblesJson(next) || /^[/`~]/.test(next) || !resemblesJson(start.slice(0, end))) {
    return false
  }
  try {
    readJson(start.slice(0, end))
    return true
  } catch {
    return false
  }
}

function delimitedFormat(sample: string): 'csv' | 'tsv' | undefined {
  if (SEPARATOR_LINE.test(sample)) {
    return 'csv'
  }
  const lines = sample
    .split('\n', 60)
    .map((line) => line.trimEnd().slice(0, 2000))
    .filter((line) => line && !line.startsWith('#'))
  const keyLines = lines.filter((line) => KEY_LINE.test(line))
  // One such line may be a title, as in "Exported: Monday", unless it opens a table or a section.
  const isToon =
    keyLines.length * 2 >= lines.length ||
    lines.some((line) => /^[^\s,;"]*\[.*[\]}]:/.test(line)) ||
    keyLines.some((line) => line.endsWith(':'))
  const isProse = lines.every((line) => /[.!?]$/.test(line) || /, \p{Ll}+ \p{Ll}+ /u.test(line))
  const sniffed = isToon || isProse ? undefined : sniffDelimiter(sample, ['\t', ';', ','])
  const split = sniffed?.rows.filter(({ cells }) => cells.length > 1).length ?? 0
  if (!sniffed || split < 2 || split * 2 < sniffed.rows.length) {
    return undefined
  }
  return sniffed.delimiter === '\t' ? 'tsv' : 'csv'
}
