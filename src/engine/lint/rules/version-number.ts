import type { LintRule } from '../rule'

const VERSION_NAME =
  /(?:^|[_. -])(?:v|ver|versions?|releases?)$|[a-z]Versions?$|^(?:Version|VERSION)$/
const SOFTWARE_NAME =
  /^(?:python|node|ruby|go|php|java|perl|rust|swift|kotlin|ubuntu|kubernetes|k8s|api|sdk|schema|spec)$/i

export const versionNumber: LintRule = {
  code: 'version-number',
  summary: 'A version such as `1.10` is read as the number 1.1.',
  example: { broken: 'python: 3.10', repaired: 'python: "3.10"' },
  watch: (text, addFinding) => ({
    initials: /\.\d*0\b/.test(text) ? '0123456789' : '',
    scalar(value, { form, name, start, end }) {
      if (typeof value !== 'number' || text[end - 1] !== '0') {
        return
      }
      const token = text.slice(start, end)
      if (!/^\d+\.\d+$/.test(token)) {
        return
      }
      // A column of numbers with two decimals is nearly always money.
      const isVersion = VERSION_NAME.test(name) || (form !== 'row' && SOFTWARE_NAME.test(name))
      if (isVersion) {
        addFinding({
          at: start,
          message: `${token} is read as the number ${value}. If it is a version, quote it.`,
        })
      }
    },
  }),
}
