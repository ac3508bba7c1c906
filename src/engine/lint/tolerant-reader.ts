import type { Edit } from '../core/edit'
import { lineEndOf } from '../core/edit'
import type { Value, ValueObject } from '../core/value'
import type { Header, Key } from '../toon/header'
import { Lines } from '../toon/lines'
import type { Form, Listener } from '../toon/listener'
import { type Members, Reader } from '../toon/reader'
import type { Recoveries } from './rule'

export interface Frame {
  form: Form
  header: Header | undefined
  /** How much deeper than its opening line this scope stands in the source. */
  step: number
  /** Some of its lines could not be read, so its count proves nothing. */
  doubtful: boolean
  /** Its members were told apart by an assumption, so its count is one too. */
  assumes?: boolean
}

type Hooks = { [Name in keyof Recoveries]-?: NonNullable<Recoveries[Name]>[] }

/** The one reader, with the rules' recoveries tried before its grammar. It reads columns as they are, not as levels. */
export class TolerantReader extends Reader {
  readonly lineEnd: string
  readonly frames: Frame[] = []
  /** The line last taken. */
  taken = { start: 0, from: 0, to: 0, column: 0, following: 0 }
  /** The start of the last line with a fault that cannot be mended. What trips over that line is not told again. */
  troubledAt = -1
  /** The next scope's depth follows from a fault already told. */
  stepExplained = false
  /** Some lines belong to no scope, so indenting the others anew could give them a wrong one. */
  hasStrays = false
  private readonly hooks: Partial<Hooks> = {}

  constructor(
    text: string,
    listener: Listener,
    private readonly onReindent: (edit: Edit) => void,
  ) {
    super(text, (fault) => this.ask('fault', fault), { listener })
    this.lines = new Lines(text, 2, 'tolerant')
    this.lineEnd = lineEndOf(text)
  }

  use(recoveries: Recoveries): void {
    const hooks = this.hooks as Record<string, unknown[]>
    for (const [name, hook] of Object.entries(recoveries)) {
      hooks[name] = [...(hooks[name] ?? []), hook]
    }
  }

  get frame(): Frame | undefined {
    return this.frames.at(-1)
  }

  /** The indentation that a line of the current scope should have. */
  get properIndent(): string {
    return '  '.repeat(Math.max(this.depth - (this.frames[0]?.form === 'object' ? 1 : 0), 0))
  }

  /** The column of an offset in the line last taken. */
  columnAt(offset: number): number {
    return this.taken.column + offset - this.taken.from
  }

  /** Whether the line before the one last taken had a fault that cannot be mended. */
  followsTrouble = false

  override document(): Value {
    const value = this.ask('document') ?? super.document()
    if (this.lines.done) {
      this.ask('take', this.taken.following)
    }
    this.ask('end')
    return value
  }

  override open(parent: number): number {
    const { column } = this.lines
    if (this.frame) {
      this.frame.step = column - parent
    }
    if (column > parent && column - parent !== 2 && !this.stepExplained) {
      this.ask('step', column - parent)
    }
    this.stepExplained = false
    return column
  }

  override within(parent: number, column: number): boolean {
    while (this.lines.column > parent) {
      if (this.lines.column === column || this.ask('misaligned', column)) {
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
    this.ask('take', this.taken.following)
    this.pass()
  }

  /** Moves past the current line, leaving its indentation and what came before it to the caller. */
  pass(): void {
    const { start, from, to, column, following } = this.lines
    this.followsTrouble = this.troubledAt === this.taken.start && this.taken.following > 0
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
    this.hasStrays = true
    while (this.lines.column > column) {
      this.pass()
    }
    this.troubledAt = this.taken.start
  }

  override enter(form: Form, start: number, key?: Key, header?: Header): void {
    super.enter(form, start, key, header)
    this.frames.push({ form, header, step: 2, doubtful: false })
  }

  override leave(): void {
    this.frames.pop()
    super.leave()
  }

  override field(object: ValueObject, from: number, to: number, column: number): void {
    if (!this.ask('field', object, from, to, column)) {
      super.field(object, from, to, column)
    }
  }

  override below(key: Key, to: number, column: number): Value {
    return this.ask('below', key, to, column) ?? super.below(key, to, column)
  }

  override array(from: number, bracket: number, to: number, column: number, key?: Key): Value {
    return (
      this.ask('array', from, bracket, to, column, key) ??
      super.array(from, bracket, to, column, key)
    )
  }

  override body(header: Header, from: number, to: number, column: number, key?: Key): Value {
    return (
      this.ask('body', header, from, to, column, key) ?? super.body(header, from, to, column, key)
    )
  }

  override members(header: Header, parent: number): Members {
    return this.ask('members', header, parent) ?? super.members(header, parent)
  }

  override member(
    header: Header,
    members: Members,
    from: number,
    to: number,
    column: number,
    isItem: boolean,
  ): void {
    if (!this.ask('member', header, members, from, to, isItem)) {
      super.member(header, members, from, to, column, isItem)
    }
  }

  override item(from: number, to: number, column: number): Value {
    return this.ask('item', from, to, column) ?? super.item(from, to, column)
  }

  /** An item's fields may stand one level below its hyphen, as in TOON, or under its first key, as in YAML. */
  override itemFields(object: ValueObject, from: number, to: number, column: number): void {
    const underKey = column + from - this.taken.from
    const level = this.frames.at(-2)?.step ?? 2
    const below = level === 1 ? column + 1 : Math.max(column + level, column + 2)
    const fields =
      underKey > column && underKey < below && this.returnsTo(underKey) ? underKey : below
    this.field(object, from, to, fields)
    const next = this.lines.column
    const isAligned = next > column && (next === underKey || next === fields)
    if (isAligned && next !== column + 2 && !this.stepExplained) {
      this.ask('step', next - column)
    }
    this.fields(object, column, isAligned ? next : column + 2)
  }

  override inlineValue(start: number, end: number, key?: Key): Value {
    return this.ask('inlineValue', start, end, key) ?? super.inlineValue(start, end, key)
  }

  override checkCount(header: Header, found: number): void {
    this.ask('checkCount', header, found)
  }

  /** Whether the first line that is not deeper than `column` stands just there. */
  private returnsTo(column: number): boolean {
    const ahead = this.lines.fork()
    while (ahead.column > column) {
      ahead.advance()
    }
    return ahead.column === column
  }

  private ask<Name extends keyof Hooks>(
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
