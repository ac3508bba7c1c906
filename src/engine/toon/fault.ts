import type { Header } from './header'

/** A stretch of the source, as offsets in UTF-16 units; `end` is exclusive. */
export interface Span {
  start: number
  end: number
}

/** What each breach of the spec (§14) carries besides its span. */
export interface FaultDetails {
  /** The span is the line's indentation. */
  'tab-indent': object
  indentation: { expected: number; found: number }
  /** The span runs from the first blank line to the content that follows. */
  'blank-line': object
  /** The span is the declared count. */
  count: { header: Header; found: number }
  /** The span is the row's cells. */
  width: { header: Header; found: number }
  /** The span is the line's content. */
  header: { reason: string }
  'misplaced-header': object
  'missing-colon': object
  'not-a-row': { header: Header }
  'not-an-item': { header: Header }
  'trailing-content': object
  'duplicate-key': { name: string }
  /** The span is the whole token. */
  'unterminated-string': object
  'text-after-quote': object
  escape: { at: number }
}

/** One breach of the spec: its kind, its span and that kind's details. */
export type Fault = {
  [Kind in keyof FaultDetails]: { kind: Kind } & Span & FaultDetails[Kind]
}[keyof FaultDetails]

/**
 * Throw to stop reading; return, and the reader goes on. For a faulty quoted token, it may return
 * the text meant.
 */
export type Report = (fault: Fault) => unknown
