import type { Rule } from '../rule'

const MEANT = new Map(
  ['True', 'TRUE', 'False', 'FALSE', 'Null', 'NULL'].map((word) => [word, word.toLowerCase()]),
).set('~', 'null')

export const literalCase: Rule = {
  code: 'literal-case',
  summary: '`True`, `False`, `NULL` and `~` are read as strings.',
  example: { broken: 'debug: False', repaired: 'debug: false' },
  watch: (_text, tell) => ({
    scalar(value, { start }) {
      const meant = typeof value === 'string' && value.length <= 5 && MEANT.get(value)
      if (meant) {
        tell({ at: start, message: `${value} is read as a string. Write ${meant}, or quote it.` })
      }
    },
  }),
}
