import type { Edit } from '../core/edit'
import type { Primitive, Value, ValueObject } from '../core/value'
import type { Fault } from '../toon/fault'
import type { Header, Key } from '../toon/header'
import type { Form } from '../toon/listener'
import type { Members } from '../toon/reader'
import type { TolerantReader } from './tolerant-reader'

/** `recount` is accepted only by `recount=true`. */
export type FixLevel = 'safe' | 'assumed' | 'recount'

export interface Fix {
  level: FixLevel
  /** What the fix does; for one that is not safe, what it assumes. */
  does: string
  edits: Edit[]
  /** It also needs lines indented anew, which the reader works out for the whole document. */
  movesLines?: boolean
}

export interface Finding {
  /** An offset in the text. */
  at: number
  message: string
  /** Absent when mending it would take a guess. */
  fix?: Fix
}

export type AddFinding = (finding: Finding) => void

/**
 * One diagnostic code. A rule never edits the text: it adds findings, and `repair.ts` applies their
 * fixes. A rule that finds warnings only listens (`watch`). A rule that finds errors (`recover`)
 * also takes part in reading, so that one mistake gives one diagnostic. Its hook may:
 *
 * 1. Return `undefined`, which leaves the text to later rules and then to the grammar.
 * 2. Read the text as its writer meant it, with the reader's methods, and return the result. Repair
 *    is abandoned unless the fixed text reads as this same value.
 * 3. Tell later rules how far to trust what was read, with the reader's `markCountAssumed`,
 *    `markCountUnreliable`, `markLineUnfixable`, `forbidReindent` and `excuseNextIndent`.
 *
 * For example, `rules/bullet.ts` on this document:
 *
 *     todo[N]:
 *       * test
 *
 * The reader takes the second line and calls each `member` hook. The bullet rule adds a finding
 * whose fix turns "* " into "- ". The star might be part of the value, so the fix is `assumed` and
 * the rule calls `markCountAssumed()`. It pushes "test" onto the list and returns `true`, so
 * nothing else reads the line. When the list ends, `missing-count` offers to write 1 for N, and
 * because of the mark that fix is `assumed` too.
 */
export interface LintRule {
  code: string
  summary: string
  /**
   * The rule's test and its entry in the docs. `repaired` is what repair makes of `broken`, or for
   * a rule with no fix, what a person might write.
   */
  example: { broken: string; repaired: string; fix?: FixLevel }
  /** Finds errors. Runs only on a document that the strict reader refused. */
  recover?(reader: TolerantReader, addFinding: AddFinding): RecoveryHooks
  /** Finds what is valid but almost surely misread. */
  watch?(text: string, addFinding: AddFinding): Watchers
}

/**
 * Hooks into the reader, tried in the order of `RULES` until one returns a result. `from` and `to`
 * are the offsets of the text to read, and `column` is the indentation of its scope.
 */
export interface RecoveryHooks {
  /** The whole document, before any line is taken. */
  document?(): Value | undefined
  /** A line of an object. */
  field?(object: ValueObject, from: number, to: number, column: number): true | undefined
  /** The value of a key that has nothing after its colon. */
  below?(key: Key, to: number, column: number): Value | undefined
  /** An array, from its header on. */
  array?(from: number, bracket: number, to: number, column: number, key?: Key): Value | undefined
  /** What follows a header that has been parsed. */
  body?(header: Header, from: number, to: number, column: number, key?: Key): Value | undefined
  /** All the rows, items or entries under a header. */
  members?(header: Header, parent: number): Members | undefined
  /** One row, item or entry, which the hook adds to `members`. */
  member?(
    header: Header,
    members: Members,
    from: number,
    to: number,
    isItem: boolean,
  ): true | undefined
  /** A list item, after its hyphen. */
  item?(from: number, to: number, column: number): Value | undefined
  /** A value on the line of its key or hyphen. */
  inlineValue?(start: number, end: number, key?: Key): Value | undefined
  /** An array has ended, with `found` members. */
  checkCount?(header: Header, found: number): true | undefined
  /** A scope opens `step` columns deeper than its parent, which is not one level. */
  wrongIndentWidth?(step: number): undefined
  /**
   * The current line is not at its scope's column. Returns whether to read it as part of that scope
   * anyway.
   */
  misaligned?(column: number): boolean | undefined
  /** The current line is about to be taken; blank lines and comments lie between `gap` and it. */
  take?(gap: number): undefined
  /** The grammar met a fault. For a faulty string, the hook may return its value. */
  fault?(fault: Fault): string | true | undefined
  /** The document has been read. */
  end?(): undefined
}

/** Where a scalar stands. In a row, `name` is its column's. */
export interface ScalarSite {
  form: Form | undefined
  name: string
  start: number
  end: number
}

export interface Watchers {
  /**
   * The ASCII characters with which a key or value must begin to be of interest. Every conversion
   * from TOON is watched, so this keeps the common case cheap.
   */
  initials?: string
  /** Unquoted keys and values only: quotes show that the writer meant just that text. */
  key?(key: Key, form: Form | undefined, isFirst: boolean): void
  scalar?(value: Primitive, site: ScalarSite): void
  end?(): void
}

export const safe = (does: string, ...edits: Edit[]): Fix => ({ level: 'safe', does, edits })
export const assumed = (does: string, ...edits: Edit[]): Fix => ({ level: 'assumed', does, edits })
/** Marks a fix as one that also needs the document reindented. */
export const withReindent = (fix: Fix): Fix => ({ ...fix, movesLines: true })
