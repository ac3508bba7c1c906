/**
 * The tokenizers' split patterns, as scanners over UTF-8: several times faster than the regular
 * expressions, with no string made per piece. Each function returns where the piece that begins at
 * `start` ends. The text must be followed by END_BYTE, which is in no class and so stops every
 * loop.
 */
export type Splitter = (classes: Uint8Array, text: Uint8Array, start: number) => number

/** Marks the end of the text. It never occurs in UTF-8. */
export const END_BYTE = 0xff

// Each code point is in one class. Classes are bits, so that one mask can test for several.
const UPPER = 1
const LOWER = 2
const CASELESS = 4
const MARK = 8
const NUMBER = 16
const SPACE = 32
const NEWLINE = 64
const OTHER = 128
/** The class bits, for the build step that classifies every code point. */
export const CLASSES = { UPPER, LOWER, CASELESS, MARK, NUMBER, SPACE, NEWLINE, OTHER }

const LETTER = UPPER | LOWER | CASELESS
const WORD_HEAD = UPPER | CASELESS | MARK
const WORD_TAIL = LOWER | CASELESS | MARK

const LINE_FEED = 0x0a
const CARRIAGE_RETURN = 0x0d
const SPACE_BYTE = 0x20
const APOSTROPHE = 0x27
const SLASH = 0x2f
const LOWER_CASE_BIT = 0x20
const FIRST_NON_ASCII = 0x80
const CONTINUATION_BITS = 6
const CONTINUATION_MASK = 0x3f
/** The two bytes of the long s, U+017F. */
const LONG_S_LEAD = 0xc5
const LONG_S_TRAIL = 0xbf
const FIRST_VARIATION_SELECTOR = 0xe0100
const LAST_VARIATION_SELECTOR = 0xe01ef

/** An optional symbol, capitals, small letters and a contraction; else as `splitNonWord`. */
export const splitO200k: Splitter = (classes, text, start) => {
  const first = classAt(classes, text, start)
  let at = start
  let next = first
  if (first & (OTHER | SPACE)) {
    at += widthAt(text, at)
    next = classAt(classes, text, at)
  }
  if (!(next & (LETTER | MARK))) {
    return splitNonWord(classes, text, start, first, true)
  }
  let caselessEnd = 0
  while (next & WORD_HEAD) {
    at += widthAt(text, at)
    if (next !== UPPER) {
      caselessEnd = at
    }
    next = classAt(classes, text, at)
  }
  if (next === LOWER) {
    at = skip(classes, text, at, WORD_TAIL)
  } else if (caselessEnd) {
    // The pattern backtracks to the last letter that can end a word, giving up the capitals after
    // it.
    at = caselessEnd
  }
  return text[at] === APOSTROPHE ? contractionEnd(text, at) : at
}

/** A contraction; an optional symbol and letters; else as `splitNonWord`. */
export const splitCl100k: Splitter = (classes, text, start) => {
  if (text[start] === APOSTROPHE) {
    const end = contractionEnd(text, start)
    if (end > start) {
      return end
    }
  }
  const first = classAt(classes, text, start)
  const word = first & (OTHER | MARK | SPACE) ? start + widthAt(text, start) : start
  const end = skip(classes, text, word, LETTER)
  return end > word ? end : splitNonWord(classes, text, start, first, false)
}

/** Up to three digits; or an optional space, symbols and line ends; or white space. */
function splitNonWord(
  classes: Uint8Array,
  text: Uint8Array,
  start: number,
  first: number,
  takesSlashes: boolean,
): number {
  let at = start
  if (first === NUMBER) {
    at += widthAt(text, at)
    if (classAt(classes, text, at) !== NUMBER) {
      return at
    }
    at += widthAt(text, at)
    return classAt(classes, text, at) === NUMBER ? at + widthAt(text, at) : at
  }
  const symbols = text[start] === SPACE_BYTE ? start + 1 : start
  at = skip(classes, text, symbols, OTHER | MARK)
  if (at === symbols) {
    return splitSpace(classes, text, start)
  }
  let byte = text[at]
  while (byte === LINE_FEED || byte === CARRIAGE_RETURN || (takesSlashes && byte === SLASH)) {
    at++
    byte = text[at]
  }
  return at
}

/** Through the last line end of the run; else all but the last space, which joins what follows. */
function splitSpace(classes: Uint8Array, text: Uint8Array, start: number): number {
  let at = start
  let last = start
  let lineEnd = 0
  let kind = classAt(classes, text, at)
  while (kind & (SPACE | NEWLINE)) {
    last = at
    at += widthAt(text, at)
    if (kind === NEWLINE) {
      lineEnd = at
    }
    kind = classAt(classes, text, at)
  }
  if (lineEnd) {
    return lineEnd
  }
  return text[at] === END_BYTE || last === start ? at : last
}

/** 's 't 'm 'd 're 've 'll in any case; case folding also makes the long s (U+017F) an s. */
function contractionEnd(text: Uint8Array, apostrophe: number): number {
  if (text[apostrophe + 1] === LONG_S_LEAD && text[apostrophe + 2] === LONG_S_TRAIL) {
    return apostrophe + 3
  }
  const first = String.fromCharCode(text[apostrophe + 1]! | LOWER_CASE_BIT)
  if ('stmd'.includes(first)) {
    return apostrophe + 2
  }
  const both = first + String.fromCharCode(text[apostrophe + 2]! | LOWER_CASE_BIT)
  return both === 're' || both === 've' || both === 'll' ? apostrophe + 3 : apostrophe
}

/** The end of the run of characters whose class is in `mask`. */
function skip(classes: Uint8Array, text: Uint8Array, start: number, mask: number): number {
  let at = start
  for (;;) {
    const byte = text[at]!
    if (byte < FIRST_NON_ASCII) {
      if (!(classes[byte]! & mask)) {
        return at
      }
      at++
    } else {
      if (!(multiByteClassAt(classes, text, at) & mask)) {
        return at
      }
      at += widthAt(text, at)
    }
  }
}

/**
 * The bytes in a character. In UTF-8, that is the number of leading ones in a non-ASCII first byte.
 */
function widthAt(text: Uint8Array, at: number): number {
  const byte = text[at]!
  return byte < FIRST_NON_ASCII ? 1 : Math.clz32(~byte << 24)
}

function classAt(classes: Uint8Array, text: Uint8Array, at: number): number {
  const byte = text[at]!
  return byte < FIRST_NON_ASCII ? classes[byte]! : multiByteClassAt(classes, text, at)
}

function multiByteClassAt(classes: Uint8Array, text: Uint8Array, at: number): number {
  const lead = text[at]!
  if (lead === END_BYTE) {
    return 0
  }
  const width = widthAt(text, at)
  let point = lead & (0x7f >> width)
  for (let index = 1; index < width; index++) {
    point = (point << CONTINUATION_BITS) | (text[at + index]! & CONTINUATION_MASK)
  }
  if (point < classes.length) {
    return classes[point]!
  }
  // Past the table, everything but the variation selectors is OTHER.
  return point >= FIRST_VARIATION_SELECTOR && point <= LAST_VARIATION_SELECTOR ? MARK : OTHER
}
