import { applyEdits, type Edit, lineStartAt, nextLineAt } from '../core/edit'
import { locator } from '../core/text'

const CONTEXT_LINES = 3

/** Whole lines of the old text, and the edits inside them. */
interface Block {
  start: number
  end: number
  edits: Edit[]
}

/** A unified diff made from sorted edits. Searching for the differences would take quadratic time when most lines move. */
export function diffOfEdits(text: string, edits: Edit[], name: string): string {
  const locate = locator(text)
  const parts: string[] = []
  let growth = 0
  for (const hunk of hunksOf(text, blocksOf(text, edits))) {
    const body: string[] = []
    let [at, before, after] = [hunk.start, 0, 0]
    const show = (sign: string, lines: string): void => {
      for (const line of lines.match(/[^\n]*\n|[^\n]+/g) ?? []) {
        body.push(sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`))
        if (sign !== '+') {
          before++
        }
        if (sign !== '-') {
          after++
        }
      }
    }
    for (const { start, end, edits: inside } of hunk.blocks) {
      show(' ', text.slice(at, start))
      show('-', text.slice(start, end))
      show('+', applyEdits(text, inside, start, end))
      at = end
    }
    show(' ', text.slice(at, hunk.end))
    const { line } = locate(hunk.start)
    parts.push(
      `@@ -${line},${before} +${line + growth - (after === 0 ? 1 : 0)},${after} @@\n`,
      body.join(''),
    )
    growth += after - before
  }
  return parts.length === 0 ? '' : `--- a/${name}\n+++ b/${name}\n${parts.join('')}`
}

function blocksOf(text: string, edits: Edit[]): Block[] {
  const blocks: Block[] = []
  for (const edit of edits) {
    const last = blocks.at(-1)
    const joins = last && (edit.start <= last.end || nextLineAt(text, last.end) > edit.start)
    const block = joins ? last : { start: lineStartAt(text, edit.start), end: 0, edits: [] }
    if (!joins) {
      blocks.push(block)
    }
    const removesLines =
      edit.text === '' &&
      text[edit.end - 1] === '\n' &&
      edit.start === lineStartAt(text, edit.start)
    if (edit.end >= block.end) {
      block.end = removesLines ? edit.end : nextLineAt(text, edit.end)
    }
    block.edits.push(edit)
  }
  return blocks
}

function hunksOf(text: string, blocks: Block[]): { start: number; end: number; blocks: Block[] }[] {
  const hunks: ReturnType<typeof hunksOf> = []
  for (const block of blocks) {
    let { start, end } = block
    for (let line = 0; line < CONTEXT_LINES; line++) {
      start = lineStartAt(text, Math.max(start - 1, 0))
      end = nextLineAt(text, end)
    }
    const last = hunks.at(-1)
    if (last && start <= last.end) {
      last.end = end
      last.blocks.push(block)
    } else {
      hunks.push({ start, end, blocks: [block] })
    }
  }
  return hunks
}
