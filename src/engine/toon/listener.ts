import type { Primitive } from '../core/value'
import type { Header, Key } from './header'

/**
 * How a container is written (spec §1.4). `empty` is the token `[]`; `item` is an object on a
 * hyphen line.
 */
export type Form = 'object' | 'item' | 'empty' | 'inline' | 'list' | 'table' | 'keyed' | 'row'

/**
 * Receives every value with its position, in document order. A row's cells come flat, whatever the
 * field groups.
 */
export interface Listener {
  /** `start` is where the container's own text begins: at its key, if it has one. */
  enter(form: Form, start: number, key: Key | undefined, header: Header | undefined): void
  scalar(value: Primitive, start: number, end: number, key: Key | undefined): void
  /** `end` is the end of the content of the container's last line. */
  leave(end: number): void
}
