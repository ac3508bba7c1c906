import type { Rule } from '../rule'

export const trailingComment: Rule = {
  code: 'trailing-comment',
  summary: 'A `# comment` after a value is read as part of it.',
  example: { broken: 'port: 80  # public', repaired: '# public\nport: 80' },
  watch: (_text, tell) => ({
    scalar(value, { start }) {
      // "PR #12" and "#fff" are text that people mean.
      const at =
        typeof value === 'string' && value.includes('#')
          ? value.search(/(?<=^|\s)# |(?<= {2})#/)
          : -1
      if (at >= 0) {
        tell({
          at: start + at,
          message: 'A comment must have a line of its own; this is read as part of the value.',
        })
      }
    },
  }),
}
