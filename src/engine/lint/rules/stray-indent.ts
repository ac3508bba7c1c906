import type { Rule } from '../rule'

export const strayIndent: Rule = {
  code: 'stray-indent',
  summary:
    'Lines are indented under one that already has its value. They could be its children, its siblings or more of its text.',
  example: {
    broken: 'note: the first half\n  and the second',
    repaired: 'note: the first half and the second',
  },
  recover: (reader, tell) => ({
    misaligned() {
      const message =
        'This is indented under a line that cannot have children. Join it to that line, or line it up with it.'
      if (reader.troubledAt !== reader.taken.start) {
        tell({ at: reader.lines.from, message })
      }
      if (reader.frame) {
        reader.frame.doubtful = true
      }
      return false
    },
  }),
}
