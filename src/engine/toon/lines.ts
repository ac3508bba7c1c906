import { BOM } from '../core/text'
import { HYPHEN, SPACE, TAB, trimmedEnd } from './token'

/** The spaces in one level of indentation, unless a caller asks for another width. */
export const INDENT_WIDTH = 2

/** The column of the end of the text: shallower than any line, so it closes every scope. */
const END_COLUMN = -1000

const CARRIAGE_RETURN = 0x0d
const HASH = 0x23

/**
 * A cursor over the lines that are neither blank nor comments (spec §5.1, §12). It allocates
 * nothing per line.
 */
export class Lines {
  /** Where the line begins, before its indentation. */
  start = 0
  /** The content: after the indentation, and without trailing spaces or CR. */
  from = 0
  to = 0
  /** Where the line after this one begins. */
  following: number
  /** The width of the indentation, with a tab counted as one level. */
  column = 0
  /** How many tabs the indentation holds. */
  tabs = 0
  /** The first blank line and the first comment passed on the way to this line, or -1. */
  blankAt = -1
  commentAt = -1
  /** Starts of lines to read as content although they begin with "#". */
  notComments: Set<number> | undefined

  constructor(
    readonly text: string,
    private readonly indentSize: number,
    /** `lenient` is the recovery of §14.4. `tolerant` also lets tabs stand before a comment. */
    private readonly mode: 'strict' | 'lenient' | 'tolerant',
    offset = text.startsWith(BOM) ? 1 : 0,
  ) {
    this.following = offset
    this.advance()
  }

  get done(): boolean {
    return this.column === END_COLUMN
  }

  /** Whether the line begins with a list item's hyphen. */
  get isItem(): boolean {
    const { text, from } = this
    return (
      text.charCodeAt(from) === HYPHEN &&
      (from + 1 === this.to || text.charCodeAt(from + 1) === SPACE)
    )
  }

  /** Goes on from the line that begins at `offset`. */
  seek(offset: number): void {
    this.following = offset
    this.advance()
  }

  /** A second cursor on this line, to look ahead with. */
  fork(): Lines {
    return Object.assign(new Lines(this.text, this.indentSize, this.mode, this.text.length), this)
  }

  /** Moves to the next line that has content, or to the end of the text. */
  advance(): void {
    const { text, indentSize, mode } = this
    this.blankAt = -1
    this.commentAt = -1
    while (this.following < text.length) {
      const start = this.following
      let end = text.indexOf('\n', start)
      if (end < 0) {
        end = text.length
      }
      this.following = end + 1
      if (end > start && text.charCodeAt(end - 1) === CARRIAGE_RETURN) {
        end--
      }
      let from = start
      let tabs = 0
      for (; from < end; from++) {
        const code = text.charCodeAt(from)
        if (code === TAB) {
          tabs++
        } else if (code !== SPACE) {
          break
        }
      }
      if (from === end && (tabs === 0 || mode !== 'strict')) {
        if (this.blankAt < 0) {
          this.blankAt = start
        }
      } else if (
        text.charCodeAt(from) === HASH &&
        (tabs === 0 || mode === 'tolerant') &&
        !this.notComments?.has(start)
      ) {
        if (this.commentAt < 0) {
          this.commentAt = start
        }
      } else {
        const spaces = from - start - tabs
        this.start = start
        this.from = from
        this.to = trimmedEnd(text, from, end)
        this.tabs = tabs
        this.column =
          tabs * indentSize + (mode === 'lenient' ? spaces - (spaces % indentSize) : spaces)
        return
      }
    }
    this.start = text.length
    this.from = text.length
    this.to = text.length
    this.tabs = 0
    this.column = END_COLUMN
  }
}
