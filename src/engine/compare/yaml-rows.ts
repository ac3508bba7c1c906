import type { Value } from '../core/value'

/** A row that YAML writes as it stands, to show where the rows go. */
const MARKER = 'marker_of_the_main_rows'

/** Writes the document with other main rows. Undefined if YAML cannot hold it. */
export type RowsWriter = (rows: Value[]) => string | undefined

/**
 * A YAML text, cut at its main rows. YAML is the slowest format to write, and a row's lines do not
 * depend on the other rows, so variants of the text are put together from these pieces.
 */
export class YamlRows {
  private constructor(
    private readonly write: RowsWriter,
    private readonly head: string,
    private readonly rows: string[],
    private readonly tail: string,
  ) {}

  /** Undefined if the text does not come apart into exactly `count` rows. */
  static of(text: string, count: number, write: RowsWriter): YamlRows | undefined {
    const pieces = write([MARKER])?.split(new RegExp(`^( *- )${MARKER}\n`, 'm'))
    if (pieces?.length !== 3) {
      return undefined
    }
    const [head = '', hyphen = '', tail = ''] = pieces
    const rows = between(head, text, tail)?.split(new RegExp(`(?<=\n)(?=${hyphen})`))
    return rows?.length === count ? new YamlRows(write, head, rows, tail) : undefined
  }

  /** The text with only its first rows, of which there must be at least one. */
  first(count: number): string {
    return this.join(this.rows.slice(0, count))
  }

  /** The text with one row replaced, or undefined if that row cannot be written. */
  with(index: number, row: Value): string | undefined {
    const lines = between(this.head, this.write([row]) ?? '', this.tail)
    return lines ? this.join(this.rows.with(index, lines)) : undefined
  }

  private join(rows: string[]): string {
    return this.head + rows.join('') + this.tail
  }
}

function between(head: string, text: string, tail: string): string | undefined {
  const isFramed = text.startsWith(head) && text.endsWith(tail)
  return isFramed ? text.slice(head.length, text.length - tail.length) : undefined
}
