import { applyEdits, type Edit, lineStartAt, nextLineAt } from '../core/edit'
import { locator } from '../core/text'

const CONTEXT_LINES = 3

/** Whole lines of the old text, and the edits inside them. */
interface Block {
  start: number
  end: number
  edits: Edit[]
}

/** Blocks that are near each other, with the unchanged lines around them. */
interface Hunk {
  start: number
  end: number
  blocks: Block[]
}

/**
 * A unified diff made from sorted edits. Searching for the differences would take quadratic time
 * when most lines move.
 */
export function diffOfEdits(text: string, edits: Edit[], name: string): string {
  const locate = locator(text)
  const parts: string[] = []
  let addedLines = 0
  for (const hunk of hunksOf(text, blocksOf(text, edits))) {
    const { body, oldCount, newCount } = formatHunk(text, hunk)
    const oldLine = locate(hunk.start).line
    // An empty range is numbered by the line before it.
    const newLine = oldLine + addedLines - (newCount === 0 ? 1 : 0)
    parts.push(`@@ -${oldLine},${oldCount} +${newLine},${newCount} @@\n`, body)
    addedLines += newCount - oldCount
  }
  return parts.length === 0 ? '' : `--- a/${name}\n+++ b/${name}\n${parts.join('')}`
}

function formatHunk(
  text: string,
  hunk: Hunk,
): { body: string; oldCount: number; newCount: number } {
  const body: string[] = []
  let oldCount = 0
  let newCount = 0
  const show = (sign: ' ' | '-' | '+', lines: string): void => {
    for (const line of lines.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      body.push(sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`))
      if (sign !== '+') {
        oldCount++
      }
      if (sign !== '-') {
        newCount++
      }
    }
  }

  let shownTo = hunk.start
  for (const { start, end, edits } of hunk.blocks) {
    show(' ', text.slice(shownTo, start))
    show('-', text.slice(start, end))
    show('+', applyEdits(text, edits, start, end))
    shownTo = end
  }
  show(' ', text.slice(shownTo, hunk.end))
  return { body: body.join(''), oldCount, newCount }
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

function hunksOf(text: string, blocks: Block[]): Hunk[] {
  const hunks: Hunk[] = []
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
