import { type Edit, insert, lineEndOf, lineStartAt, nextLineAt } from '../core/edit'
import { BOM } from '../core/text'
import type { SyntaxNode } from './tree'

const COMMENT_LINE = /(?<=^|\n) *#[^\n]*\n/g

/**
 * Collects edits to whole lines. Comments inside whatever is removed or rewritten are kept, above
 * it.
 */
export class LineEditor {
  readonly edits: Edit[] = []
  private readonly lineEnd: string

  /** The text must end with a line end, and have no BOM. */
  constructor(readonly text: string) {
    this.lineEnd = lineEndOf(text)
  }

  replaceText({ start, end }: { start: number; end: number }, text: string): void {
    this.edits.push({ start, end, text })
  }

  /** Puts lines after the one that holds this offset. */
  insertBelow(offset: number, lines: string[], indent: number): void {
    this.edits.push(insert(nextLineAt(this.text, offset), this.joinIndented(lines, indent)))
  }

  removeLines(node: SyntaxNode): void {
    this.replaceLines(node, [], 0)
  }

  /**
   * `lead` takes the place of the first line's indentation, for a field that stands on a hyphen.
   */
  replaceLines(
    { start, end }: Pick<SyntaxNode, 'start' | 'end'>,
    lines: string[],
    indent: number,
    lead = ' '.repeat(indent),
  ): void {
    const span = { start: lineStartAt(this.text, start), end: nextLineAt(this.text, end) }
    const comments = this.text.slice(span.start, span.end).match(COMMENT_LINE)?.join('') ?? ''
    const replacement =
      lines.length > 0 ? lead + this.joinIndented(lines, indent).slice(indent) : ''
    this.replaceText(span, comments + replacement)
  }

  private joinIndented(lines: string[], indent: number): string {
    return lines.map((line) => ' '.repeat(indent) + line + this.lineEnd).join('')
  }
}

/**
 * Gives `change` the text as a LineEditor needs it, and restores its BOM and its lack of a last
 * line end.
 */
export function asWholeLines(text: string, change: (lines: string) => string): string {
  const bom = text.startsWith(BOM) ? BOM : ''
  const addedLineEnd = text.endsWith('\n') ? '' : lineEndOf(text)
  const changed = change(text.slice(bom.length) + addedLineEnd)
  // The line end added to an empty text must not be left as a blank line.
  if (text === bom) {
    return bom + changed.trim()
  }
  return bom + (addedLineEnd ? changed.replace(/\r?\n$/, '') : changed)
}
