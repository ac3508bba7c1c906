import type { LintRule } from '../rule'

export const trailingComment: LintRule = {
  code: 'trailing-comment',
  summary: 'A `# comment` after a value is read as part of it.',
  example: { broken: 'port: 80  # public', repaired: '# public\nport: 80' },
  watch: (text, addFinding) => ({
    initials: text.includes('#') && /# | {2}#/.test(text) ? undefined : '',
    scalar(value, { start }) {
      if (typeof value !== 'string' || !value.includes('#')) {
        return
      }
      // "PR #12" and "#fff" are text that people mean.
      const at = value.search(/(?<=^|\s)# |(?<= {2})#/)
      if (at >= 0) {
        addFinding({
          at: start + at,
          message: 'A comment must have a line of its own; this is read as part of the value.',
        })
      }
    },
  }),
}
