import type { LintRule } from '../rule'

export const bareCr: LintRule = {
  code: 'bare-cr',
  summary:
    'A carriage return without a line feed does not end a line; it is read as part of the value.',
  example: { broken: 'a: 1\rb: 2', repaired: 'a: 1\nb: 2' },
  watch: (text, addFinding) => ({
    end() {
      const at = text.search(/\r(?!\n|$)/)
      if (at >= 0) {
        addFinding({
          at,
          message:
            'This carriage return ends no line, so what follows joins the value. Save the file with LF or CRLF.',
        })
      }
    },
  }),
}
