// The tokenizers' split patterns, as scanners over UTF-8. A position is an address in memory. Each
// split returns where the piece that begins at `start` ends.

import {
  CASELESS,
  CLASSED_CODE_POINTS,
  LOWER,
  MARK,
  NEWLINE,
  NUMBER,
  OTHER,
  SPACE,
  UPPER,
} from '../classes'

/** Must follow the text. It never occurs in UTF-8 and is in no class, so it stops every loop. */
export const END_BYTE = 0xff
/** The class of each code point. The host fills it. */
export const classesAddress = memory.data(CLASSED_CODE_POINTS)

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
const SMALL_D = 0x64
const SMALL_E = 0x65
const SMALL_L = 0x6c
const SMALL_M = 0x6d
const SMALL_R = 0x72
const SMALL_S = 0x73
const SMALL_T = 0x74
const SMALL_V = 0x76

/** An optional symbol, capitals, small letters and a contraction; else as `splitNonWord`. */
export function splitO200k(start: i32): i32 {
  const first = classAt(start)
  let at = start
  let next = first
  if (first & (OTHER | SPACE)) {
    at += widthAt(at)
    next = classAt(at)
  }
  if (!(next & (LETTER | MARK))) {
    return splitNonWord(start, first, true)
  }
  let caselessEnd = 0
  while (next & WORD_HEAD) {
    at += widthAt(at)
    if (next !== UPPER) {
      caselessEnd = at
    }
    next = classAt(at)
  }
  if (next === LOWER) {
    at = skip(at, WORD_TAIL)
  } else if (caselessEnd) {
    // The pattern backtracks to the last letter that can end a word, giving up the capitals after
    // it.
    at = caselessEnd
  }
  return byteAt(at) === APOSTROPHE ? contractionEnd(at) : at
}

/** A contraction; an optional symbol and letters; else as `splitNonWord`. */
export function splitCl100k(start: i32): i32 {
  if (byteAt(start) === APOSTROPHE) {
    const end = contractionEnd(start)
    if (end > start) {
      return end
    }
  }
  const first = classAt(start)
  const word = first & (OTHER | MARK | SPACE) ? start + widthAt(start) : start
  const end = skip(word, LETTER)
  return end > word ? end : splitNonWord(start, first, false)
}

/**
 * Whether the pieces up to `end` stay the same whatever follows the byte there.
 * The split looks further ahead only at apostrophes, white space and multi-byte characters.
 */
export function isSettled(end: i32): bool {
  const before = byteAt(end - 1)
  const after = byteAt(end)
  const areAscii = (before | after) < FIRST_NON_ASCII
  const isInsideWhitespace = before <= SPACE_BYTE && after <= SPACE_BYTE
  return areAscii && after !== APOSTROPHE && !isInsideWhitespace
}

/** Up to three digits; or an optional space, symbols and line ends; or white space. */
function splitNonWord(start: i32, first: i32, takesSlashes: bool): i32 {
  let at = start
  if (first === NUMBER) {
    at += widthAt(at)
    if (classAt(at) !== NUMBER) {
      return at
    }
    at += widthAt(at)
    return classAt(at) === NUMBER ? at + widthAt(at) : at
  }
  const symbols = byteAt(start) === SPACE_BYTE ? start + 1 : start
  at = skip(symbols, OTHER | MARK)
  if (at === symbols) {
    return splitSpace(start)
  }
  let byte = byteAt(at)
  while (byte === LINE_FEED || byte === CARRIAGE_RETURN || (takesSlashes && byte === SLASH)) {
    at++
    byte = byteAt(at)
  }
  return at
}

/** Through the last line end of the run; else all but the last space, which joins what follows. */
function splitSpace(start: i32): i32 {
  let at = start
  let last = start
  let lineEnd = 0
  let kind = classAt(at)
  while (kind & (SPACE | NEWLINE)) {
    last = at
    at += widthAt(at)
    if (kind === NEWLINE) {
      lineEnd = at
    }
    kind = classAt(at)
  }
  if (lineEnd) {
    return lineEnd
  }
  return byteAt(at) === END_BYTE || last === start ? at : last
}

/** 's 't 'm 'd 're 've 'll in any case; case folding also makes the long s (U+017F) an s. */
function contractionEnd(apostrophe: i32): i32 {
  if (byteAt(apostrophe + 1) === LONG_S_LEAD && byteAt(apostrophe + 2) === LONG_S_TRAIL) {
    return apostrophe + 3
  }
  const first = byteAt(apostrophe + 1) | LOWER_CASE_BIT
  if (first === SMALL_S || first === SMALL_T || first === SMALL_M || first === SMALL_D) {
    return apostrophe + 2
  }
  const second = byteAt(apostrophe + 2) | LOWER_CASE_BIT
  const isReOrVe = (first === SMALL_R || first === SMALL_V) && second === SMALL_E
  const isLl = first === SMALL_L && second === SMALL_L
  return isReOrVe || isLl ? apostrophe + 3 : apostrophe
}

/** The end of the run of characters whose class is in `mask`. */
function skip(start: i32, mask: i32): i32 {
  let at = start
  while (classAt(at) & mask) {
    at += widthAt(at)
  }
  return at
}

/** The bytes in a character: the number of leading ones in a first byte that is not ASCII. */
function widthAt(at: i32): i32 {
  const byte = byteAt(at)
  return byte < FIRST_NON_ASCII ? 1 : clz(~byte << 24)
}

function classAt(at: i32): i32 {
  const byte = byteAt(at)
  return byte < FIRST_NON_ASCII ? load<u8>(byte, classesAddress) : multiByteClassAt(at)
}

function multiByteClassAt(at: i32): i32 {
  const lead = byteAt(at)
  if (lead === END_BYTE) {
    return 0
  }
  const width = widthAt(at)
  let point = lead & (0x7f >> width)
  for (let index = 1; index < width; index++) {
    point = (point << CONTINUATION_BITS) | (byteAt(at + index) & CONTINUATION_MASK)
  }
  if (point < CLASSED_CODE_POINTS) {
    return load<u8>(point, classesAddress)
  }
  // Past the table, everything but the variation selectors is OTHER.
  return point >= FIRST_VARIATION_SELECTOR && point <= LAST_VARIATION_SELECTOR ? MARK : OTHER
}

function byteAt(at: i32): i32 {
  return load<u8>(at)
}
