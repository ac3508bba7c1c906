import { replaceEvery } from '../../../engine/core/replace'
import { withoutBom } from '../../../engine/core/text'

/** A Markdown heading. `start` and `end` are offsets, and take in its line break. */
export interface Heading {
  title: string
  level: number
  line: number
  start: number
  end: number
}

const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/g
const FRONT_MATTER = /^\uFEFF?---\r?\n(?=\S)[\s\S]*?\n(?:---|\.\.\.)\r?(?:\n|$)/
const HASH_HEADING = /^ {0,3}(#{1,6})(?:[ \t]|$)/
const CLOSING_HASHES = /(?:^|[ \t])#+$/
const UNDERLINE = /^ {0,3}(?:(=+)|-+)[ \t]*$/
/** A fence may open on the line of a list's marker. */
const OPENING_FENCE = /^( {0,3}(?:(?:[-*+]|\d{1,9}[.)]) {1,4})?)(`{3,}(?=[^`]*$)|~{3,})/
const OPENING_COMMENT = /^ {0,3}<!--/
/** A list item, quotation, table row, tag or indented code, which no underline makes a heading. */
const OTHER_BLOCK = /^(?: {4}|\t| {0,3}(?:[>|<]|(?:[-*+]|\d{1,9}[.)])(?:\s|$)|([-*_])\1\1+\s*$))/
const MAX_FENCE_INDENT = 3

/**
 * The first headings of a text, whether marked by `#` or underlined. Nothing in a code fence, an
 * HTML comment or front matter is a heading.
 */
export function headingsIn(text: string, most: number): Heading[] {
  const headings: Heading[] = []
  const frontMatterEnd = FRONT_MATTER.exec(text)?.[0].length ?? 0
  let endsLiteral: ((line: string) => boolean) | undefined
  let paragraph: { start: number; line: number } | undefined
  let isInOtherBlock = false
  let line = 0
  for (const { 0: whole, 1: raw = '', index: start } of text.matchAll(LINE)) {
    line++
    if (headings.length === most) {
      break
    }
    if (start < frontMatterEnd) {
      continue
    }
    const content = start === 0 ? withoutBom(raw) : raw
    if (endsLiteral) {
      endsLiteral = endsLiteral(content) ? undefined : endsLiteral
      continue
    }

    const end = start + whole.length
    const hashes = HASH_HEADING.exec(content)
    const underline = paragraph && UNDERLINE.exec(content)
    endsLiteral = literalOpenedBy(content)
    if (hashes) {
      const title = content.slice(hashes[0].length).trim().replace(CLOSING_HASHES, '').trim()
      headings.push({ title, level: hashes[1]?.length ?? 1, line, start, end })
    } else if (paragraph && underline) {
      const title = replaceEvery(text.slice(paragraph.start, start).trim(), /\s+/g, ' ')
      headings.push({ title, level: underline[1] ? 1 : 2, ...paragraph, end })
    }

    if (hashes || underline || endsLiteral || content.trim() === '') {
      paragraph = undefined
      isInOtherBlock = false
    } else if (isInOtherBlock || OTHER_BLOCK.test(content)) {
      paragraph = undefined
      isInOtherBlock = true
    } else {
      paragraph ??= { start, line }
    }
  }
  return headings
}

/** If the line opens a fence or a comment, a test for the line that closes it. */
function literalOpenedBy(opening: string): ((line: string) => boolean) | undefined {
  const [, indent = '', fence] = OPENING_FENCE.exec(opening) ?? []
  if (fence) {
    return (line) => {
      const [, spaces = '', marks = ''] = /^( *)(`+|~+)[ \t]*$/.exec(line) ?? []
      return marks.startsWith(fence) && spaces.length <= indent.length + MAX_FENCE_INDENT
    }
  }
  const closesComment = (line: string): boolean => line.includes('-->')
  return OPENING_COMMENT.test(opening) && !closesComment(opening) ? closesComment : undefined
}
