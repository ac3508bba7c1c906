import { type Edit, insert, nextLineAt, remove } from '../../core/edit'
import { assumed, type Fix, type LintRule, safe } from '../rule'
import type { TolerantReader } from '../tolerant-reader'

const FENCE = /(?<=^|\n|^\uFEFF) {0,8}(?:`{3,}|~{3,}) ?[\w-]{0,30} {0,80}(?=\r?\n|$)/g
/** How much of a line is tested against `DATA_LINE`. */
const SAMPLE_LENGTH = 500
const DATA_LINE = /^[\w."-]+(?:\[[^\]]*\](?:\{.*\})?)?:(?: |$)/

export const codeFence: LintRule = {
  code: 'code-fence',
  summary:
    'The document is wrapped in a Markdown code fence. Chat text around the fence is kept as comments, by assumption.',
  example: { broken: '```toon\nid: 1\n```\n', repaired: 'id: 1\n', fix: 'safe' },
  recover: (reader, addFinding) => ({
    document() {
      const { text } = reader
      const fences = text.matchAll(FENCE)
      const open = fences.next().value?.index
      const close = fences.next().value?.index
      const hasMoreFences = !fences.next().done
      if (open === undefined) {
        return undefined
      }
      const removals = [open, close].flatMap((at) =>
        at === undefined ? [] : [remove(at, nextLineAt(text, at))],
      )
      const { comments, isData } = hasMoreFences
        ? { comments: [], isData: true }
        : readOutside(reader, open, close)
      const edits = removals.concat(comments)
      let fix: Fix = safe('Removes the fence lines.')
      if (close === undefined) {
        fix = assumed('Assumes that the text is whole, although its fence never closes.')
      } else if (comments.length > 0) {
        fix = assumed('Assumes that the text outside the fence is no data, and makes it comments.')
      }
      const outside = isData
        ? ' There is data outside it too; keep one document and remove the rest.'
        : ''
      addFinding({
        at: open,
        message: `A Markdown code fence is not part of TOON.${outside}`,
        fix: isData ? undefined : { ...fix, edits },
      })
      if (isData) {
        reader.forbidReindent()
      }
      reader.readOnlyBetween(nextLineAt(text, open), close)
      return undefined
    },
  }),
}

/** The edits that make comments of the lines outside the fence, unless one of them is data. */
function readOutside(
  reader: TolerantReader,
  open: number,
  close: number | undefined,
): { comments: Edit[]; isData: boolean } {
  const { text } = reader
  const comments: Edit[] = []
  let isData = false
  for (const ahead = reader.lines.fork(); !ahead.done && !isData; ahead.advance()) {
    const isInside = ahead.start >= open && (close === undefined || ahead.start <= close)
    if (isInside) {
      continue
    }
    const line = text.slice(ahead.from, Math.min(ahead.to, ahead.from + SAMPLE_LENGTH))
    // "Output:" just above the fence introduces it, and is not a key.
    const isLabel =
      ahead.start < open && /^\w+:$/.test(line) && text.slice(ahead.to, open).trim() === ''
    isData = DATA_LINE.test(line) && !isLabel
    reader.countValue()
    comments.push(insert(ahead.start, '# '))
  }
  return { comments, isData }
}
