import { plural, withoutBom } from '../core/text'
import type { Lint } from './lint'

const SHOWN_COLUMNS = 100
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u

/** As a compiler prints: `file:line:column`, the source line, and a caret. */
export function reportText(
  text: string,
  { diagnostics, errors, warnings }: Lint,
  name: string,
): string {
  const lines = withoutBom(text).split('\n', diagnostics.at(-1)?.line ?? 0)
  const entries = diagnostics.map(({ code, severity, line, column, message, fix, remedy }) => {
    const source = (lines[line - 1] ?? '').replace(/\r$/, '')
    const from = Math.max(column - 1 - SHOWN_COLUMNS / 2, 0)
    const lead = from > 0 ? '…' : ''
    const shown =
      lead +
      source.slice(from, from + SHOWN_COLUMNS) +
      (source.length > from + SHOWN_COLUMNS ? '…' : '')
    const padding = Array.from(lead + source.slice(from, column - 1), (character) =>
      WIDE.test(character) ? '  ' : ' ',
    ).join('')
    const gutter = ' '.repeat(String(line).length)
    const rows = [
      `${name}:${line}:${column}: ${severity}[${code}]: ${message}`,
      ` ${line} | ${shown}`,
      ` ${gutter} | ${padding}^`,
    ]
    if (fix) {
      rows.push(` ${gutter} = ${fix} fix: ${remedy}`)
    }
    return `${rows.map(printable).join('\n')}\n\n`
  })
  const unlisted = errors + warnings - diagnostics.length
  const summary =
    errors + warnings === 0 ? 'valid' : `${plural(errors, 'error')}, ${plural(warnings, 'warning')}`
  return `${entries.join('')}${printable(name)}: ${summary}${unlisted > 0 ? ` (${unlisted} not listed)` : ''}\n`
}

/** The text goes to a terminal, where control characters would be obeyed. */
export function printable(text: string): string {
  return text
    .toWellFormed()
    .replaceAll('\t', '→')
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '·')
}
