import { assumed, type LintRule, safe, withReindent } from '../rule'

/** Indentation that holds a tab, on a blank line or before a comment's "#". */
const TAB_INDENT = /(?<=^|\n|^\uFEFF) *\t[ \t]*(#?)/g

export const tabIndent: LintRule = {
  code: 'tab-indent',
  summary:
    'Lines are indented with tabs. If others use spaces, the width of a tab is an assumption.',
  example: { broken: 'db:\n\tport: 5432', repaired: 'db:\n  port: 5432', fix: 'safe' },
  recover(reader, addFinding) {
    const fix = withReindent(safe('Indents with two spaces a level.'))
    let firstTabAt = -1
    let usesTabs = false
    let usesSpaces = false
    return {
      take(gap) {
        const { text, start, from, tabs } = reader.lines
        const skipped = gap < start ? text.slice(gap, start).matchAll(TAB_INDENT) : []
        for (const match of skipped) {
          const [found, hash = ''] = match
          const at = gap + match.index
          // Blank lines inside a list are removed whole by `blank-line`.
          if (!hash && reader.openSpans > 0) {
            continue
          }
          if (firstTabAt < 0) {
            firstTabAt = at
          }
          const indent = found.length - hash.length
          fix.edits.push({
            start: at,
            end: at + indent,
            text: hash ? '  '.repeat(indent) : '',
          })
        }
        if (tabs > 0 && firstTabAt < 0) {
          firstTabAt = start
        }
        usesTabs ||= tabs > 0
        usesSpaces ||= tabs === 0 && from > start
      },
      end() {
        if (firstTabAt < 0) {
          return
        }
        const level =
          usesTabs && usesSpaces ? assumed('Assumes that a tab is one level of two spaces.') : fix
        addFinding({
          at: firstTabAt,
          message: 'Lines are indented with tabs, from here on; TOON indents with spaces.',
          fix: withReindent({ ...level, edits: fix.edits }),
        })
      },
    }
  },
}
