import { plural, withoutBom } from '../core/text'
import type { Diagnostic, Lint } from './lint'

const SHOWN_COLUMNS = 100
/** Characters that take two columns in a terminal. */
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u

/** Marks a part of a report, as with a terminal's colours. */
export type Paint = (role: Diagnostic['severity'] | 'place' | 'fix', text: string) => string

export const NO_PAINT: Paint = (_role, text) => text

/** As a compiler prints: `file:line:column`, the source line, and a caret. */
export function reportText(
  text: string,
  { diagnostics, errors, warnings }: Pick<Lint, 'diagnostics' | 'errors' | 'warnings'>,
  name: string,
  paint = NO_PAINT,
): string {
  const lines = withoutBom(text).split('\n', diagnostics.at(-1)?.line ?? 0)
  const entries = diagnostics.map((diagnostic) => {
    const source = (lines[diagnostic.line - 1] ?? '').replace(/\r$/, '')
    return formatDiagnostic(diagnostic, source, name, paint)
  })
  const total = errors + warnings
  const summary =
    total === 0 ? 'valid' : `${plural(errors, 'error')}, ${plural(warnings, 'warning')}`
  const unlisted = total - diagnostics.length
  const note = unlisted > 0 ? ` (${unlisted} not listed)` : ''
  return `${entries.join('')}${printable(name)}: ${summary}${note}\n`
}

/** The text goes to a terminal, where control characters would be obeyed. */
export function printable(text: string): string {
  return text
    .toWellFormed()
    .replaceAll('\t', '→')
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '·')
}

function formatDiagnostic(
  diagnostic: Diagnostic,
  source: string,
  name: string,
  paint: Paint,
): string {
  const { code, severity, line, column, message, fix, remedy } = diagnostic
  const { excerpt, padding } = excerptAround(source, column)
  const gutter = ' '.repeat(String(line).length)
  const place = paint('place', `${printable(name)}:${line}:${column}`)
  const label = paint(severity, `${severity}[${code}]`)
  const rows = [
    `${place}: ${label}: ${printable(message)}`,
    ` ${line} | ${printable(excerpt)}`,
    ` ${gutter} | ${padding}${paint(severity, '^')}`,
  ]
  if (fix) {
    rows.push(` ${gutter} = ${paint('fix', `${fix} fix`)}: ${printable(remedy ?? '')}`)
  }
  return `${rows.join('\n')}\n\n`
}

/** The part of a line that is shown, and the spaces that put a caret under `column`. */
function excerptAround(source: string, column: number): { excerpt: string; padding: string } {
  const from = Math.max(column - 1 - SHOWN_COLUMNS / 2, 0)
  const to = from + SHOWN_COLUMNS
  const lead = from > 0 ? '…' : ''
  const tail = source.length > to ? '…' : ''
  const beforeCaret = lead + source.slice(from, column - 1)
  const spaces = Array.from(beforeCaret, (character) => (WIDE.test(character) ? '  ' : ' '))
  return { excerpt: lead + source.slice(from, to) + tail, padding: spaces.join('') }
}
