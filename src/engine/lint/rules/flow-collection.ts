import type { LintRule } from '../rule'

/** A lone word in brackets, a log line that begins with a tag, or a template's placeholder. */
const TEXT = /^(?:\[[A-Za-z][\w-]*\]|\{\{|\{\w+\})/

export const flowCollection: LintRule = {
  code: 'flow-collection',
  summary: 'A JSON or YAML list or object in brackets is read as a string.',
  example: { broken: 'tags: [red, blue]', repaired: 'tags[2]: red,blue' },
  watch: (text, addFinding) => ({
    scalar(value, { form, start }) {
      if (typeof value !== 'string' || form === 'row' || (value[0] !== '[' && value[0] !== '{')) {
        return
      }
      const isClosed = value.endsWith(value[0] === '[' ? ']' : '}') && !TEXT.test(value)
      const opensInlineArray =
        form === 'inline' &&
        value[0] === '[' &&
        !value.includes(']') &&
        text.startsWith(': ', start - 2)
      if (!isClosed && !opensInlineArray) {
        return
      }
      const advice =
        value[0] === '[' ? 'Write a list as "key[2]: a,b"' : 'Write an object as indented lines'
      addFinding({
        at: start,
        message: `This is read as text, brackets included. ${advice}, or quote it.`,
      })
    },
  }),
}
