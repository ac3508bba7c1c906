import type { LintRule } from '../rule'

export const singleQuotes: LintRule = {
  code: 'single-quotes',
  summary: 'Single quotes are read as part of the string.',
  example: { broken: "name: 'Rex'", repaired: 'name: Rex' },
  watch: (_text, addFinding) => ({
    initials: "'",
    key({ name, start }) {
      if (name.startsWith("'")) {
        addFinding({
          at: start,
          message: 'TOON quotes with ", so this is read as a key that begins with a single quote.',
        })
      }
    },
    scalar(value, { start }) {
      if (
        typeof value !== 'string' ||
        value[0] !== "'" ||
        value.indexOf("'", 1) !== value.length - 1
      ) {
        return
      }
      addFinding({
        at: start,
        message: 'TOON quotes with ", so these single quotes stay in the value.',
      })
    },
  }),
}
