import type { LintRule } from '../rule'

export const strayIndent: LintRule = {
  code: 'stray-indent',
  summary:
    'Lines are indented under one that already has its value. They could be its children, its siblings or more of its text.',
  example: {
    broken: 'note: the first half\n  and the second',
    repaired: 'note: the first half and the second',
  },
  recover: (reader, addFinding) => ({
    misaligned() {
      const message =
        'This is indented under a line that cannot have children. Join it to that line, or line it up with it.'
      if (!reader.isLineUnfixable) {
        addFinding({ at: reader.lines.from, message })
      }
      reader.markCountUnreliable()
      return false
    },
  }),
}
