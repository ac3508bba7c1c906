import type { Rule } from '../rule'

const VERSION_NAME = /version|release|(^|_)v(er)?$/i
const AMOUNT_NAME =
  /price|cost|amount|total|sum|rate|ratio|score|weight|fee|usd|eur|percent|threshold|confidence|balance/i

export const versionNumber: Rule = {
  code: 'version-number',
  summary: 'A version such as `1.10` is read as the number 1.1.',
  example: { broken: 'python: 3.10', repaired: 'python: "3.10"' },
  watch: (text, tell) => ({
    scalar(value, { form, name, start, end }) {
      if (typeof value !== 'number' || text[end - 1] !== '0') return
      const token = text.slice(start, end)
      if (!/^\d+\.\d+$/.test(token)) return
      // A column of numbers with two decimals is nearly always money.
      const isVersion =
        VERSION_NAME.test(name) || (form !== 'row' && /^[1-9]\d?\.[1-9]0$/.test(token) && !AMOUNT_NAME.test(name))
      if (isVersion)
        tell({ at: start, message: `${token} is read as the number ${value}. If it is a version, quote it.` })
    },
  }),
}
