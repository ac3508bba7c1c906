import type { Edit } from '../core/edit'
import { lineEndOf } from '../core/edit'
import type { Primitive, Value, ValueObject } from '../core/value'
import type { Header, Key } from '../toon/header'
import { INDENT_WIDTH, Lines } from '../toon/lines'
import type { Form, Listener } from '../toon/listener'
import { type Members, Reader } from '../toon/reader'
import type { RecoveryHooks } from './rule'

/** An object, array or row that the reader is inside. */
export interface OpenScope {
  form: Form
  header: Header | undefined
  /** How much deeper than its opening line this scope stands in the source. */
  step: number
  /** Some of its lines could not be read, so its count proves nothing. */
  isCountUnreliable: boolean
  /** Its members were told apart by an assumption, so its count is an assumption too. */
  isCountAssumed: boolean
  /** Its values, rows or items, once they have been read. */
  members?: Members
}

type Hooks = { [Name in keyof RecoveryHooks]-?: NonNullable<RecoveryHooks[Name]>[] }

/**
 * The grammar's reader, with the rules' hooks tried first (see `LintRule`). It measures indentation
 * in columns, not levels, so that it can follow a document of any indent width.
 */
export class TolerantReader extends Reader {
  readonly lineEnd: string
  /**
   * The line last taken: where it starts, where its content begins and ends, its indentation, and
   * where the next line starts. `lines` already stands on that next one.
   */
  taken = { start: 0, from: 0, to: 0, column: 0, following: 0 }
  private readonly openScopes: OpenScope[] = []
  private unfixableLineStart = -1
  private wasPreviousLineUnfixable = false
  private isNextIndentExcused = false
  private isReindentForbidden = false
  private readonly hooks: Partial<Hooks> = {}

  constructor(
    text: string,
    listener: Listener,
    private readonly onReindent: (edit: Edit) => void,
  ) {
    super(text, (fault) => this.runHooks('fault', fault), { listener })
    this.lines = new Lines(text, INDENT_WIDTH, 'tolerant')
    this.lineEnd = lineEndOf(text)
  }

  use(recoveries: RecoveryHooks): void {
    const hooks = this.hooks as Record<string, unknown[]>
    for (const [name, hook] of Object.entries(recoveries)) {
      hooks[name] = [...(hooks[name] ?? []), hook]
    }
  }

  get frame(): Readonly<OpenScope> | undefined {
    return this.openScopes.at(-1)
  }

  /** The indentation that a line of the current scope should have. */
  get properIndent(): string {
    // The fields of a root object are not indented.
    const levels = this.openScopes[0]?.form === 'object' ? this.depth - 1 : this.depth
    return '  '.repeat(Math.max(levels, 0))
  }

  /** The column of an offset in the line last taken. */
  columnAt(offset: number): number {
    return this.taken.column + offset - this.taken.from
  }

  get isLineUnfixable(): boolean {
    return this.unfixableLineStart === this.taken.start
  }

  get followsUnfixableLine(): boolean {
    return this.wasPreviousLineUnfixable
  }

  get canReindent(): boolean {
    return !this.isReindentForbidden
  }

  /** The line last taken has an error with no fix, so errors that follow from it go unreported. */
  markLineUnfixable(): void {
    this.unfixableLineStart = this.taken.start
  }

  /** Some lines of this scope could not be read, so its count is neither checked nor rewritten. */
  markCountUnreliable(): void {
    const frame = this.openScopes.at(-1)
    if (frame) {
      frame.isCountUnreliable = true
    }
  }

  /** Says whether this scope's count rests on an assumption. If so, a fix to it is not safe. */
  markCountAssumed(isAssumed = true): void {
    const frame = this.openScopes.at(-1)
    if (frame) {
      frame.isCountAssumed = isAssumed
    }
  }

  /** Some lines belong to no scope, and reindenting the others could put them in a wrong one. */
  forbidReindent(): void {
    this.isReindentForbidden = true
  }

  /** Says whether the next scope's indentation follows from an error that is already reported. */
  excuseNextIndent(isExcused: boolean): void {
    this.isNextIndentExcused = isExcused
  }

  /**
   * For a rule that reads an array's members itself. Until `endMembers`, a blank line is a fault.
   */
  beginMembers(): void {
    this.openSpans++
  }

  endMembers(): void {
    this.openSpans--
  }

  /** Reads on from `start`, and takes `end` as the end of the document. */
  readOnlyBetween(start: number, end: number | undefined): void {
    this.lines = new Lines(this.text.slice(0, end), INDENT_WIDTH, 'tolerant')
    this.resumeAt(start)
  }

  /** Reads again from the line last taken, with the comment lines at these offsets as data. */
  rereadCommentsAsData(lineStarts: number[]): void {
    this.lines.notComments = new Set(lineStarts)
    this.resumeAt(this.taken.following)
  }

  override document(): Value {
    const value = this.runHooks('document') ?? super.document()
    if (this.lines.done) {
      this.runHooks('take', this.taken.following)
    }
    this.runHooks('end')
    return value
  }

  override open(parent: number): number {
    const { column } = this.lines
    const frame = this.openScopes.at(-1)
    if (frame) {
      frame.step = column - parent
    }
    if (column > parent && column - parent !== INDENT_WIDTH && !this.isNextIndentExcused) {
      this.runHooks('wrongIndentWidth', column - parent)
    }
    this.isNextIndentExcused = false
    return column
  }

  override within(parent: number, column: number): boolean {
    while (this.lines.column > parent) {
      if (this.lines.column === column || this.runHooks('misaligned', column)) {
        return true
      }
      this.skipBelow(column)
    }
    return false
  }

  override take(): void {
    const { start, from } = this.lines
    const text = this.properIndent
    if (this.text.slice(start, from) !== text) {
      this.onReindent({ start, end: from, text })
    }
    this.runHooks('take', this.taken.following)
    this.pass()
  }

  /** Moves past the current line, leaving its indentation and what came before it to the caller. */
  pass(): void {
    const { start, from, to, column, following } = this.lines
    const hasTakenLine = this.taken.following > 0
    this.wasPreviousLineUnfixable = hasTakenLine && this.isLineUnfixable
    this.taken = { start, from, to, column, following }
    this.takenEnd = to
    this.lines.advance()
  }

  /** Goes on from `offset`, for a rule that has read the text before it by itself. */
  resumeAt(offset: number): void {
    this.taken.following = offset
    this.lines.seek(offset)
  }

  override skipBelow(column: number): void {
    if (this.lines.column <= column) {
      return
    }
    this.forbidReindent()
    while (this.lines.column > column) {
      this.pass()
    }
    this.markLineUnfixable()
  }

  override enter(form: Form, start: number, key?: Key, header?: Header): void {
    super.enter(form, start, key, header)
    this.openScopes.push({
      form,
      header,
      step: INDENT_WIDTH,
      isCountUnreliable: false,
      isCountAssumed: false,
    })
  }

  override leave(): void {
    this.openScopes.pop()
    super.leave()
  }

  override field(object: ValueObject, from: number, to: number, column: number): void {
    if (!this.runHooks('field', object, from, to, column)) {
      super.field(object, from, to, column)
    }
  }

  override below(key: Key, to: number, column: number): Value {
    return this.runHooks('below', key, to, column) ?? super.below(key, to, column)
  }

  override array(from: number, bracket: number, to: number, column: number, key?: Key): Value {
    return (
      this.runHooks('array', from, bracket, to, column, key) ??
      super.array(from, bracket, to, column, key)
    )
  }

  override body(header: Header, from: number, to: number, column: number, key?: Key): Value {
    return (
      this.runHooks('body', header, from, to, column, key) ??
      super.body(header, from, to, column, key)
    )
  }

  override members(header: Header, parent: number): Members {
    return this.keep(this.runHooks('members', header, parent) ?? super.members(header, parent))
  }

  override cells(header: Header, from: number, to: number): Primitive[] {
    return this.keep(super.cells(header, from, to))
  }

  override member(
    header: Header,
    members: Members,
    from: number,
    to: number,
    column: number,
    isItem: boolean,
  ): void {
    if (!this.runHooks('member', header, members, from, to, isItem)) {
      super.member(header, members, from, to, column, isItem)
    }
  }

  override item(from: number, to: number, column: number): Value {
    return this.runHooks('item', from, to, column) ?? super.item(from, to, column)
  }

  /**
   * An item's fields may stand one level below its hyphen, as in TOON, or under its first key, as
   * in YAML.
   */
  override itemFields(object: ValueObject, from: number, to: number, column: number): void {
    const underKey = column + from - this.taken.from
    const indentWidth = this.openScopes.at(-2)?.step ?? INDENT_WIDTH
    // A file that indents by one space does so here too. Any other uses at least TOON's width.
    const toonColumn = column + (indentWidth === 1 ? 1 : Math.max(indentWidth, INDENT_WIDTH))
    const isYamlStyle = underKey > column && underKey < toonColumn && this.returnsTo(underKey)
    const fieldColumn = isYamlStyle ? underKey : toonColumn
    this.field(object, from, to, fieldColumn)
    const next = this.lines.column
    const isAligned = next > column && (next === underKey || next === fieldColumn)
    if (isAligned && next !== column + INDENT_WIDTH && !this.isNextIndentExcused) {
      this.runHooks('wrongIndentWidth', next - column)
    }
    this.fields(object, column, isAligned ? next : column + INDENT_WIDTH)
  }

  override inlineValue(start: number, end: number, key?: Key): Value {
    return this.runHooks('inlineValue', start, end, key) ?? super.inlineValue(start, end, key)
  }

  override checkCount(header: Header, found: number): void {
    this.runHooks('checkCount', header, found)
  }

  private keep<Read extends Members>(members: Read): Read {
    const frame = this.openScopes.at(-1)
    if (frame) {
      frame.members = members
    }
    return members
  }

  /** Whether the first line that is not deeper than `column` stands just there. */
  private returnsTo(column: number): boolean {
    const ahead = this.lines.fork()
    while (ahead.column > column) {
      ahead.advance()
    }
    return ahead.column === column
  }

  /** Calls the hooks of one name in turn, and returns the first result. */
  private runHooks<Name extends keyof Hooks>(
    name: Name,
    ...args: Parameters<Hooks[Name][0]>
  ): ReturnType<Hooks[Name][0]> | undefined {
    for (const hook of this.hooks[name] ?? []) {
      const result = (hook as (...given: unknown[]) => ReturnType<Hooks[Name][0]>)(...args)
      if (result !== undefined) {
        return result
      }
    }
    return undefined
  }
}
