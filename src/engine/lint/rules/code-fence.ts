import { type Edit, insert, nextLineAt, remove } from '../../core/edit'
import { Lines } from '../../toon/lines'
import { assumed, type Fix, type Rule, safe } from '../rule'

const FENCE = /(?<=^|\n|^\uFEFF) {0,8}(?:`{3,}|~{3,}) ?[\w-]{0,30} {0,80}(?=\r?\n|$)/g
const DATA_LINE = /^[\w."-]+(?:\[[^\]]*\](?:\{.*\})?)?:(?: |$)/

export const codeFence: Rule = {
  code: 'code-fence',
  summary:
    'The document is wrapped in a Markdown code fence. Chat text around the fence is kept as comments, by assumption.',
  example: { broken: '```toon\nid: 1\n```\n', repaired: 'id: 1\n', fix: 'safe' },
  recover: (reader, tell) => ({
    document() {
      const { text } = reader
      const fences = text.matchAll(FENCE)
      const [open, close, third] = [
        fences.next().value?.index,
        fences.next().value?.index,
        fences.next().value?.index,
      ]
      if (open === undefined) {
        return undefined
      }
      const removals = [open, close].flatMap((at) =>
        at === undefined ? [] : [remove(at, nextLineAt(text, at))],
      )
      const ahead = reader.lines.fork()
      const comments: Edit[] = []
      let isData = third !== undefined
      for (; !ahead.done && !isData; ahead.advance()) {
        if (ahead.start >= open && (close === undefined || ahead.start <= close)) {
          continue
        }
        const line = text.slice(ahead.from, Math.min(ahead.to, ahead.from + 500))
        const isLabel =
          ahead.start < open && /^\w+:$/.test(line) && text.slice(ahead.to, open).trim() === ''
        isData = DATA_LINE.test(line) && !isLabel
        reader.countValue()
        comments.push(insert(ahead.start, '# '))
      }
      const edits = removals.concat(comments)
      let fix: Fix | undefined = safe('Removes the fence lines.')
      if (close === undefined) {
        fix = assumed('Assumes that the text is whole, although its fence never closes.')
      } else if (comments.length > 0) {
        fix = assumed('Assumes that the text outside the fence is no data, and makes it comments.')
      }
      const outside = isData
        ? ' There is data outside it too; keep one document and remove the rest.'
        : ''
      tell({
        at: open,
        message: `A Markdown code fence is not part of TOON.${outside}`,
        fix: isData ? undefined : { ...fix, edits },
      })
      reader.hasStrays ||= isData
      reader.lines = new Lines(text.slice(0, close), 2, 'tolerant')
      reader.resumeAt(nextLineAt(text, open))
      return undefined
    },
  }),
}
