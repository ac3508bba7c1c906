import { assumed, moving, type Rule, safe } from '../rule'

export const tabIndent: Rule = {
  code: 'tab-indent',
  summary:
    'Lines are indented with tabs. If others use spaces, the width of a tab is an assumption.',
  example: { broken: 'db:\n\tport: 5432', repaired: 'db:\n  port: 5432', fix: 'safe' },
  recover(reader, tell) {
    const fix = moving(safe('Indents with two spaces a level.'))
    let first = -1
    let [tabbed, spaced] = [false, false]
    return {
      take(gap) {
        const { text, start, from, tabs } = reader.lines
        // Blank lines inside a list are removed whole by another rule.
        const passed =
          gap < start ? text.slice(gap, start).matchAll(/(?<=^|\n|^\uFEFF) *\t[ \t]*(#?)/g) : []
        for (const { 0: found, 1: hash = '', index } of passed) {
          if (!hash && reader.openSpans > 0) {
            continue
          }
          if (first < 0) {
            first = gap + index
          }
          const indent = found.length - hash.length
          fix.edits.push({
            start: gap + index,
            end: gap + index + indent,
            text: hash ? '  '.repeat(indent) : '',
          })
        }
        if (tabs > 0 && first < 0) {
          first = start
        }
        tabbed ||= tabs > 0
        spaced ||= tabs === 0 && from > start
      },
      end() {
        if (first < 0) {
          return
        }
        const level =
          tabbed && spaced ? assumed('Assumes that a tab is one level of two spaces.') : fix
        tell({
          at: first,
          message: 'Lines are indented with tabs, from here on; TOON indents with spaces.',
          fix: moving({ ...level, edits: fix.edits }),
        })
      },
    }
  },
}
