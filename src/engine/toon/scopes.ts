import { limits, MAX_DEPTH } from '../core/limits'
import { tooDeep, tooManyValues } from '../core/problem'
import { placeOf } from '../core/text'
import type { Report } from './fault'
import type { Header, Key } from './header'
import { Lines } from './lines'
import type { Form, Listener } from './listener'

export interface ReadOptions {
  /** `false` applies the recoveries of spec §14.4. */
  strict?: boolean
  indentSize?: number
  listener?: Listener
}

/**
 * The reader's bookkeeping: which scope a line belongs to (spec §8, §12), and the limits. The
 * grammar builds on it.
 */
export class Scopes {
  lines: Lines
  readonly strict: boolean
  readonly indentSize: number
  listener: Listener | undefined
  depth = 0
  /** Where the content of the last line taken ends. */
  takenEnd = 0
  /** How many lists and tables (header spans, §12) are open. A blank line inside one is a fault. */
  openSpans = 0
  private values = 0

  constructor(
    readonly text: string,
    readonly report: Report,
    { strict = true, indentSize = 2, listener }: ReadOptions = {},
  ) {
    this.strict = strict
    this.indentSize = indentSize
    this.listener = listener
    this.lines = new Lines(text, indentSize, strict ? 'strict' : 'lenient')
  }

  /** The column of the scope that opens under a line at column `parent`. */
  open(parent: number): number {
    const { column, start, from, tabs } = this.lines
    const expected = parent + this.indentSize
    const maySkipLevels = !this.strict && parent >= 0
    // `take` reports a tab, so its column is not a second fault.
    const hasTabFault = this.strict && tabs > 0
    if (column > parent && column !== expected && !maySkipLevels && !hasTabFault) {
      this.report({ kind: 'indentation', start, end: from, expected, found: column })
    }
    return column
  }

  /** Whether the current line belongs to the scope at `column`. */
  within(parent: number, column: number): boolean {
    const { lines } = this
    if (lines.column <= parent) {
      return false
    }
    const hasTabFault = this.strict && lines.tabs > 0
    if (lines.column !== column && !hasTabFault) {
      this.report({
        kind: 'indentation',
        start: lines.start,
        end: lines.from,
        expected: column,
        found: lines.column,
      })
    }
    return true
  }

  /** Moves past the current line. */
  take(): void {
    const { lines } = this
    if (this.strict) {
      if (lines.blankAt >= 0 && this.openSpans > 0) {
        this.report({ kind: 'blank-line', start: lines.blankAt, end: lines.start })
      }
      if (lines.tabs > 0) {
        this.report({ kind: 'tab-indent', start: lines.start, end: lines.from })
      }
    }
    this.takenEnd = lines.to
    lines.advance()
  }

  /** Moves past the lines deeper than `column`: the children of a line that could not be read. */
  skipBelow(column: number): void {
    while (this.lines.column > column) {
      this.take()
    }
  }

  /** Begins a container. Each call is paired with one of `leave`. */
  enter(form: Form, start: number, key?: Key, header?: Header): void {
    this.admit(this.depth++, start)
    this.listener?.enter(form, start, key, header)
  }

  leave(): void {
    this.depth--
    this.listener?.leave(this.takenEnd)
  }

  /** Counts a container that has `depth` others around it. */
  admit(depth: number, start: number): void {
    if (depth >= MAX_DEPTH) {
      throw tooDeep(placeOf(this.text, start))
    }
    this.countValue()
  }

  countValue(): void {
    if (++this.values > limits.values) {
      throw tooManyValues()
    }
  }

  /** Reports any line that follows the root value. */
  checkEnd(): void {
    const { done, from, to } = this.lines
    if (!done) {
      this.report({ kind: 'trailing-content', start: from, end: to })
    }
  }

  /** Reports a header whose declared count is not the number of members found. */
  checkCount(header: Header, found: number): void {
    if (this.strict && found !== header.count) {
      this.report({ kind: 'count', ...header.countSpan, header, found })
    }
  }
}
