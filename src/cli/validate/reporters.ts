import { plural } from '../../engine/core/text'
import type { Diagnostic } from '../../engine/lint/lint'
import { NO_PAINT, type Paint, printable } from '../../engine/lint/report-text'
import type { Checked } from './check'

type Reporter = (results: Checked[], paint: Paint) => string

/** Each writes the whole report. Only JSON mentions a file that has nothing to report. */
export const REPORTERS = {
  text: (results, paint) => results.map((result) => asText(result, paint)).join(''),
  json: (results) => `${JSON.stringify(asJson(results))}\n`,
  github: (results) => results.flatMap(asAnnotations).join(''),
} satisfies Record<string, Reporter>

/** ANSI codes for bold, and for bold red, yellow and green. */
const STYLES = { place: '1', error: '1;31', warning: '1;33', fix: '1;32' }

/** Colours for a terminal, unless the user has turned them off. */
export function paintFor(stream: { isTTY?: boolean }, env = process.env): Paint {
  if (!stream.isTTY || env.NO_COLOR || env.TERM === 'dumb') {
    return NO_PAINT
  }
  return (role, text) => `\x1b[${STYLES[role]}m${text}\x1b[0m`
}

/** One line for the whole run. */
export function summary(results: Checked[], wasFixing: boolean): string {
  const fixed = results.filter(({ fixCount }) => fixCount > 0).length
  const invalid = results.filter(({ report }) => !report.valid).length
  const warnings = sum(results, 'warnings')
  const parts = [
    `${plural(results.length, 'file')} checked`,
    fixed > 0 && `${fixed} fixed`,
    invalid > 0 && `${invalid} invalid${wasFixing ? ' and left unchanged' : ''}`,
    warnings > 0 && plural(warnings, 'warning'),
  ]
  return parts.filter(Boolean).join(', ')
}

function asText(result: Checked, paint: Paint): string {
  const name = printable(result.name)
  const fixes = result.fixes.map((fix) => {
    const place = paint('place', `${name}:${fix.line}:${fix.column}`)
    return `${place}: ${paint('fix', `fixed[${fix.code}]`)}: ${printable(describeFix(fix))}\n`
  })
  const unlisted = result.fixCount - fixes.length
  if (unlisted > 0) {
    fixes.push(`${name}: ${unlisted} more fixed\n`)
  }
  return fixes.join('') + (result.report.total > 0 ? result.asText(paint) : '')
}

function describeFix({ fix, remedy, message }: Diagnostic): string {
  return `${remedy ?? message} (${fix})`
}

function asJson(results: Checked[]): object {
  return {
    valid: results.every(({ report }) => report.valid),
    errors: sum(results, 'errors'),
    warnings: sum(results, 'warnings'),
    files: results.map(({ name, report, fixes, fixCount }) => ({
      file: name,
      ...report,
      fixes,
      fixes_total: fixCount,
    })),
  }
}

function asAnnotations({ name, report, fixes }: Checked): string[] {
  const annotate = (level: string, { line, column, code }: Diagnostic, message: string): string =>
    `::${level} file=${escapeProperty(name)},line=${line},col=${column},title=${code}::${escapeData(printable(message))}\n`
  const lines = [
    ...fixes.map((fix) => annotate('notice', fix, `Fixed: ${describeFix(fix)}`)),
    ...report.diagnostics.map((fault) => annotate(fault.severity, fault, fault.message)),
  ]
  const unlisted = report.total - report.diagnostics.length
  if (unlisted > 0) {
    lines.push(`::notice file=${escapeProperty(name)}::${unlisted} more not listed\n`)
  }
  return lines
}

/** In a workflow command, a line break would let a file's text begin a command of its own. */
function escapeData(text: string): string {
  return text.replace(/[%\p{Cc}]/gu, encodeURIComponent)
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent)
}

function sum(results: Checked[], count: 'errors' | 'warnings'): number {
  return results.reduce((total, { report }) => total + report[count], 0)
}
