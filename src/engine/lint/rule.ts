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
  at: number
  message: string
  /** Absent when mending it would take a guess. */
  fix?: Fix
}

export type Tell = (finding: Finding) => void

/** Rules only report; `repair.ts` edits. A rule's example is its test and its entry in the docs. */
export interface Rule {
  code: string
  summary: string
  /** `repaired` is what repair makes of it, or for a rule with no fix, what a person might. */
  example: { broken: string; repaired: string; fix?: FixLevel }
  /** Finds errors. Runs only on a document that the strict reader refused. */
  recover?(reader: TolerantReader, tell: Tell): Recoveries
  /** Finds what is valid but almost surely misread. */
  watch?(text: string, tell: Tell): Watchers
}

/**
 * Each is tried before the grammar's own method of that name. By returning a result, a rule says that it has read
 * that part of the document, as its writer meant it.
 */
export interface Recoveries {
  document?(): Value | undefined
  field?(object: ValueObject, from: number, to: number, column: number): true | undefined
  below?(key: Key, to: number, column: number): Value | undefined
  array?(from: number, bracket: number, to: number, column: number, key?: Key): Value | undefined
  body?(header: Header, from: number, to: number, column: number, key?: Key): Value | undefined
  members?(header: Header, parent: number): Members | undefined
  member?(
    header: Header,
    members: Members,
    from: number,
    to: number,
    isItem: boolean,
  ): true | undefined
  item?(from: number, to: number, column: number): Value | undefined
  inlineValue?(start: number, end: number, key?: Key): Value | undefined
  checkCount?(header: Header, found: number): true | undefined
  /** A scope opens `step` columns deeper than its parent, which is not one level. */
  step?(step: number): undefined
  /** The current line is not at its scope's column. Returns whether to read it as part of that scope anyway. */
  misaligned?(column: number): boolean | undefined
  /** The current line is about to be taken; blank lines and comments lie between `gap` and it. */
  take?(gap: number): undefined
  fault?(fault: Fault): string | true | undefined
  end?(): undefined
}

/** Where a scalar stands. In a row, `name` is its column's. */
export interface Site {
  form: Form | undefined
  name: string
  start: number
  end: number
}

export interface Watchers {
  /** Unquoted keys and values only: quotes show that the writer meant just that text. */
  key?(key: Key, form: Form | undefined, isFirst: boolean): void
  scalar?(value: Primitive, site: Site): void
  end?(): void
}

export const safe = (does: string, ...edits: Edit[]): Fix => ({ level: 'safe', does, edits })
export const assumed = (does: string, ...edits: Edit[]): Fix => ({ level: 'assumed', does, edits })
export const moving = (fix: Fix): Fix => ({ ...fix, movesLines: true })
