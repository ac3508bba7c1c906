import type { Rule } from '../rule'

export const singleQuotes: Rule = {
  code: 'single-quotes',
  summary: 'Single quotes are read as part of the string.',
  example: { broken: "name: 'Rex'", repaired: 'name: Rex' },
  watch: (_text, tell) => ({
    key({ name, start }) {
      if (name.startsWith("'")) {
        tell({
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
      tell({ at: start, message: 'TOON quotes with ", so these single quotes stay in the value.' })
    },
  }),
}
