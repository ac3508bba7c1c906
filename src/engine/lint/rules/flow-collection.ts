import { quoted } from '../../core/text'
import type { LintRule } from '../rule'

/** A lone word in brackets, a log line that begins with a tag, or a template's placeholder. */
const TEXT = /^(?:\[[A-Za-z][\w-]*\]|\{\{|\{\w+\})/

export const flowCollection: LintRule = {
  code: 'flow-collection',
  summary:
    'A JSON or YAML list or object in brackets is read as a string, or as a key that begins with a brace.',
  example: { broken: 'tags: [red, blue]', repaired: 'tags[2]: red,blue' },
  watch: (text, addFinding) => ({
    initials: '[{',
    key({ name, start }) {
      if (name[0] === '{' && !TEXT.test(name)) {
        addFinding({
          at: start,
          message: `This is read as the key ${quoted(name)}, brace included. Write an object as indented lines, or quote it.`,
        })
      }
    },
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
