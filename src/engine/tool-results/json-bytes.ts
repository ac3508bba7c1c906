import type { Span } from '../toon/fault'

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a]
const [OPEN_ARRAY, OPEN_OBJECT] = [0x5b, 0x7b]
/** Past this length a string's end is remembered, since each level of the walk passes over it again. */
const LONG_STRING_BYTES = 512
const MAX_NAME_BYTES = 1024

export interface Splice extends Span {
  bytes: Uint8Array
}

/** A value in an object also knows where its key begins. */
export interface Member extends Span {
  keyStart: number
}

/**
 * Walks JSON as bytes, finding where values are without building them: a request may hold 32 MiB of images.
 * It checks only what it needs to find its way, and throws a SyntaxError when it cannot.
 */
export class JsonBytes {
  private readonly stringEnds = new Map<number, number>()
  readonly root: Span

  constructor(readonly bytes: Uint8Array) {
    this.root = { start: this.skipSpace(bytes[0] === 0xef ? 3 : 0), end: bytes.length }
  }

  /** The named members of an object. Of two with one key the last counts, as in JSON.parse. */
  members<Name extends string>(
    object: Span | undefined,
    ...names: Name[]
  ): Partial<Record<Name, Member>> {
    const found: Partial<Record<Name, Member>> = {}
    if (!this.isObject(object)) {
      return found
    }
    for (let at = this.skipSpace(object!.start + 1); this.bytes[at] === QUOTE; ) {
      const key = { start: at, end: this.valueEnd(at) }
      const colon = this.skipSpace(key.end)
      if (this.bytes[colon] !== COLON) {
        throw new SyntaxError('Expected a colon.')
      }
      const start = this.skipSpace(colon + 1)
      const name = this.name(key) as Name
      const member = { keyStart: at, start, end: this.valueEnd(start) }
      if (names.includes(name)) {
        found[name] = member
      }
      at = this.nextMember(member.end)
    }
    return found
  }

  *items(array: Span | undefined): Generator<Span> {
    if (!this.isArray(array)) {
      return
    }
    for (let start = this.skipSpace(array!.start + 1); this.bytes[start] !== OPEN_ARRAY + 2; ) {
      const end = this.valueEnd(start)
      yield { start, end }
      start = this.nextMember(end)
    }
  }

  isString = (span: Span | undefined): boolean => this.bytes[span?.start ?? -1] === QUOTE
  isArray = (span: Span | undefined): boolean => this.bytes[span?.start ?? -1] === OPEN_ARRAY
  isObject = (span: Span | undefined): boolean => this.bytes[span?.start ?? -1] === OPEN_OBJECT
  isTrue = (span: Span | undefined): boolean => this.bytes[span?.start ?? -1] === 0x74

  /** A short string, such as a role or an id. */
  name(span: Span | undefined): string | undefined {
    return this.isString(span) && span!.end - span!.start <= MAX_NAME_BYTES
      ? JSON.parse(this.source(span!))
      : undefined
  }

  /** The value's own JSON text. */
  source({ start, end }: Span): string {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(
      this.bytes.subarray(start, end),
    )
  }

  /** Takes a member out of its object, with one of the commas beside it. */
  removal({ keyStart, end }: Member): Splice {
    const next = this.nextMember(end)
    let start = keyStart
    if (this.bytes[next] !== QUOTE) {
      while (this.bytes[start - 1] !== OPEN_OBJECT && this.bytes[start] !== COMMA) {
        start--
      }
    }
    return { start, end: this.bytes[next] === QUOTE ? next : end, bytes: new Uint8Array() }
  }

  /** The bytes with the splices made, as pieces, so that nothing large is copied. */
  spliced(splices: Splice[]): Uint8Array[] {
    let at = 0
    const pieces = splices
      .toSorted((a, b) => a.start - b.start)
      .flatMap(({ start, end, bytes }) => {
        const before = this.bytes.subarray(at, start)
        at = end
        return [before, bytes]
      })
    return [...pieces, this.bytes.subarray(at)]
  }

  private nextMember(end: number): number {
    const at = this.skipSpace(end)
    const byte = this.bytes[at]
    if (byte === COMMA) {
      return this.skipSpace(at + 1)
    }
    if (byte === OPEN_ARRAY + 2 || byte === OPEN_OBJECT + 2) {
      return at
    }
    throw new SyntaxError('Expected a comma.')
  }

  private valueEnd(start: number): number {
    const { bytes } = this
    let depth = 0
    for (let at = start; at < bytes.length; at++) {
      const byte = bytes[at]!
      const isClose = byte === OPEN_ARRAY + 2 || byte === OPEN_OBJECT + 2
      if (depth === 0 && (isClose || byte === COMMA || byte <= 0x20)) {
        if (at > start) {
          return at
        }
        break
      }
      if (byte === QUOTE) {
        at = this.closingQuote(at)
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        depth++
      } else if (isClose) {
        depth--
      }
      if (depth === 0 && (byte === QUOTE || isClose)) {
        return at + 1
      }
    }
    throw new SyntaxError('Expected a value.')
  }

  private closingQuote(open: number): number {
    const { bytes } = this
    for (let at = open + 1; at < bytes.length; at++) {
      const byte = bytes[at]
      if (byte === BACKSLASH) {
        at++
      } else if (byte === QUOTE) {
        return at
      }
      if (at - open >= LONG_STRING_BYTES) {
        return this.closeOfLong(open, at + 1)
      }
    }
    throw new SyntaxError('Expected a quote.')
  }

  private closeOfLong(open: number, from: number): number {
    const { bytes } = this
    let at = this.stringEnds.get(open) ?? from
    while (at < bytes.length && bytes[at] !== QUOTE) {
      at += bytes[at] === BACKSLASH ? 2 : 1
    }
    if (at >= bytes.length) {
      throw new SyntaxError('Expected a quote.')
    }
    this.stringEnds.set(open, at)
    return at
  }

  private skipSpace(from: number): number {
    let at = from
    while (this.bytes[at]! <= 0x20) {
      at++
    }
    return at
  }
}
