import { Lines } from '../../toon/lines'
import { isJsonContainer } from '../../toon/lookalike'
import type { Rule } from '../rule'
import { hasColon } from '../shapes'

const SIGNS: [name: string, RegExp][] = [
  ['HTML or XML', /^<(?:[!?]|[a-z][\w:-]*(?:>|\s+[\w:-]+=|\s*\/>))/i],
  ['TOML or INI', /^\[{1,2}[a-z_][\w.-]*\]{1,2}\r?\n\s*[\w.-]+ ?=/i],
  ['TOML or INI', /^(?:[\w.-]+ ?=.*(?:\r?\n)+){1,20}\[{1,2}[a-z_][\w.-]*\]{1,2}\r?\n/i],
  ['a Markdown table', /^\|.*\|\r?\n\|? ?:?-{2,}/],
  ['CSV', /^[^:\n,[]+,[^:\n]*\n[^\s,][^\n,]*,/],
  ['TSV or semicolon-separated CSV', /^[^:\n;\t[]+([;\t])[^:\n]*\n[^\s;][^\n;\t]*\1/],
]

export const otherFormat: Rule = {
  code: 'other-format',
  summary:
    'The file is JSON, HTML, CSV, TOML, Markdown or prose. A warning when TOON can read it, for it is then misread.',
  example: { broken: '{\n  "id": 1\n}', repaired: 'id: 1' },
  recover: (reader, tell) => ({
    document() {
      const { lines } = reader
      const name =
        nameOf(lines.text, lines.from) ?? (isProse() ? 'Markdown or plain text' : undefined)
      if (!name) {
        return undefined
      }
      tell({
        at: lines.from,
        message: `This is ${name}, not TOON. /v1/encode converts data from other formats.`,
      })
      return {}

      function isProse(): boolean {
        if (lines.isItem) {
          return false
        }
        for (const ahead = lines.fork(); !ahead.done; ahead.advance()) {
          if (hasColon(lines.text, ahead.from, ahead.to) || ahead.column > 0) {
            return false
          }
        }
        return lines.text.slice(lines.from, lines.to).includes(' ')
      }
    },
  }),
  watch: (text, tell) => ({
    end() {
      const at = new Lines(text, 2, 'tolerant').from
      const name = nameOf(text, at)
      if (name) {
        tell({
          at,
          message: `This looks like ${name}. As TOON it is valid, but it is read as something else.`,
        })
      }
    },
  }),
}

function nameOf(text: string, from: number): string | undefined {
  const start = text.slice(from, from + 2000)
  return isJsonContainer(start) ? 'JSON' : SIGNS.find(([, sign]) => sign.test(start))?.[0]
}
