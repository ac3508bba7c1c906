import type { LintRule } from '../rule'

const MEANT = new Map(
  ['True', 'TRUE', 'False', 'FALSE', 'Null', 'NULL'].map((word) => [word, word.toLowerCase()]),
).set('~', 'null')

/** In packed data, `~` stands for an absent key. */
const PACKED = /^\uFEFF?_packed: /

const LONGEST_WORD = 'FALSE'.length

export const literalCase: LintRule = {
  code: 'literal-case',
  summary: '`True`, `False`, `NULL` and `~` are read as strings.',
  example: { broken: 'debug: False', repaired: 'debug: false' },
  watch: (text, addFinding) => ({
    initials: 'TFN~',
    scalar(value, { start }) {
      const meant = typeof value === 'string' && value.length <= LONGEST_WORD && MEANT.get(value)
      if (meant && !(value === '~' && PACKED.test(text))) {
        addFinding({
          at: start,
          message: `${value} is read as a string. Write ${meant}, or quote it.`,
        })
      }
    },
  }),
}
