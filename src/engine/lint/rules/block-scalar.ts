import { insert, nextLineAt } from '../../core/edit'
import { replaceEvery } from '../../core/replace'
import { assumed, type LintRule, safe } from '../rule'
import { quoteEdit } from '../shapes'

/** How far past an indicator to look for a comment line. */
const LOOKAHEAD_LENGTH = 200

interface ScalarBlock {
  lines: string[]
  end: number
  trailingBlanks: number
}

export const blockScalar: LintRule = {
  code: 'block-scalar',
  summary: 'Text of several lines follows `|` or `>`. It becomes the string that YAML would read.',
  example: { broken: 'note: |-\n  one\n  two', repaired: 'note: "one\\ntwo"', fix: 'safe' },
  recover: (reader, addFinding) => ({
    inlineValue(start, end, key) {
      const { text, taken } = reader
      const [, indicator, comment] = /^([|>][+-]?)(?: +(#.*))?$/.exec(text.slice(start, end)) ?? []
      if (!indicator) {
        return undefined
      }
      const block = readBlock(
        reader.lines.text,
        taken.following,
        reader.columnAt(key?.start ?? taken.from),
      )
      if (block.lines.length === 0) {
        return undefined
      }
      const value = blockValue(block, indicator)
      const edit = quoteEdit(start, block.end, value)
      const fix = comment
        ? assumed(
            'Assumes that a comment follows the sign, and moves it above.',
            insert(taken.start, comment + reader.lineEnd),
            edit,
          )
        : safe('Writes it as one quoted string.', edit)
      addFinding({
        at: start,
        message: `TOON has no "${indicator}" blocks; text of several lines is one quoted string with \\n in it.`,
        fix,
      })
      reader.countValue()
      reader.resumeAt(nextLineAt(text, block.end))
      return value
    },
  }),
  watch: (text, addFinding) => ({
    initials: '|>',
    scalar(value, { start, end }) {
      if (typeof value !== 'string' || value.length > 2 || !/^[|>][+-]?$/.test(value)) {
        return
      }
      if (/^ *\r?\n +#/.test(text.slice(end, end + LOOKAHEAD_LENGTH))) {
        addFinding({
          at: start,
          message: `TOON has no "${value}" blocks: this is the value, and the lines below are comments.`,
        })
      }
    },
  }),
}

/**
 * The lines deeper than `parent`, less the first one's indentation. Here "#" is text, not a
 * comment.
 */
function readBlock(text: string, offset: number, parent: number): ScalarBlock {
  const lines: string[] = []
  let margin: string | undefined
  let end = offset
  let lineCount = 0
  for (let at = offset; at < text.length; at = nextLineAt(text, at)) {
    const line = text.slice(at, nextLineAt(text, at)).replace(/\r?\n?$/, '')
    const indent = line.slice(0, line.search(/[^ \t]|$/))
    if (indent !== line) {
      margin ??= indent
      if (replaceEvery(margin, /\t/g, '  ').length <= parent || !line.startsWith(margin)) {
        break
      }
      end = at + line.length
      lineCount = lines.length + 1
    }
    lines.push(line.slice(margin?.length ?? line.length))
  }
  return { lines: lines.slice(0, lineCount), end, trailingBlanks: lines.length - lineCount }
}

/** In YAML ">" folds lines, "-" strips the final line break, and "+" keeps trailing blank lines. */
function blockValue({ lines, trailingBlanks }: ScalarBlock, indicator: string): string {
  const body = indicator.startsWith('>') ? fold(lines) : lines.join('\n')
  if (indicator.endsWith('-')) {
    return body
  }
  const keptBlanks = indicator.endsWith('+') ? trailingBlanks : 0
  return body + '\n'.repeat(1 + keptBlanks)
}

/**
 * YAML 1.2 §8.1.3: a break between plain lines is a space, or is dropped if blank lines follow it.
 */
function fold(lines: string[]): string {
  const parts: string[] = []
  let blanks = 0
  let wasPlain = false
  for (const line of lines) {
    if (line === '') {
      blanks++
      continue
    }
    const isPlain = !/^[ \t]/.test(line)
    const breaks = parts.length === 0 || (wasPlain && isPlain) ? blanks : blanks + 1
    parts.push(parts.length > 0 && breaks === 0 ? ' ' : '\n'.repeat(breaks), line)
    blanks = 0
    wasPlain = isPlain
  }
  return parts.join('')
}
