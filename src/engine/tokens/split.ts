/**
 * The tokenizers' split patterns, as scanners over UTF-8: several times faster than the regular expressions, with no
 * string made per piece. Each function returns where the piece that begins at `start` ends.
 * The text must be followed by END_BYTE, which is in no class and so stops every loop.
 */
export type Splitter = (classes: Uint8Array, text: Uint8Array, start: number) => number

export const END_BYTE = 0xff

const UPPER = 1
const LOWER = 2
const CASELESS = 4
const MARK = 8
const NUMBER = 16
const SPACE = 32
const NEWLINE = 64
const OTHER = 128
export const CLASSES = { UPPER, LOWER, CASELESS, MARK, NUMBER, SPACE, NEWLINE, OTHER }

const LETTER = UPPER | LOWER | CASELESS
const WORD_HEAD = UPPER | CASELESS | MARK
const WORD_TAIL = LOWER | CASELESS | MARK
const APOSTROPHE = 0x27

/** An optional sign, capitals, small letters and a contraction; else as `splitNonWord`. */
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
  }
  // The pattern backtracks to the last letter that can end a word, giving up the capitals after it.
  else if (caselessEnd) {
    at = caselessEnd
  }
  return text[at] === APOSTROPHE ? contractionEnd(text, at) : at
}

/** A contraction; an optional sign and letters; else as `splitNonWord`. */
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

/** Up to three digits; or an optional space, signs and line ends; or white space. */
function splitNonWord(
  classes: Uint8Array,
  text: Uint8Array,
  start: number,
  first: number,
  slashes: boolean,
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
  const signs = text[start] === 0x20 ? start + 1 : start
  at = skip(classes, text, signs, OTHER | MARK)
  if (at === signs) {
    return splitSpace(classes, text, start)
  }
  for (
    let byte = text[at];
    byte === 0x0a || byte === 0x0d || (slashes && byte === 0x2f);
    byte = text[at]
  ) {
    at++
  }
  return at
}

/** Through the last line end of the run; else all but the last space, which joins what follows. */
function splitSpace(classes: Uint8Array, text: Uint8Array, start: number): number {
  let at = start
  let last = start
  let lineEnd = 0
  for (
    let kind = classAt(classes, text, at);
    kind & (SPACE | NEWLINE);
    kind = classAt(classes, text, at)
  ) {
    last = at
    at += widthAt(text, at)
    if (kind === NEWLINE) {
      lineEnd = at
    }
  }
  if (lineEnd) {
    return lineEnd
  }
  return text[at] === END_BYTE || last === start ? at : last
}

/** 's 't 'm 'd 're 've 'll in any case; case folding also makes the long s (U+017F) an s. */
function contractionEnd(text: Uint8Array, apostrophe: number): number {
  if (text[apostrophe + 1] === 0xc5 && text[apostrophe + 2] === 0xbf) {
    return apostrophe + 3
  }
  const first = String.fromCharCode(text[apostrophe + 1]! | 0x20)
  if ('stmd'.includes(first)) {
    return apostrophe + 2
  }
  const both = first + String.fromCharCode(text[apostrophe + 2]! | 0x20)
  return both === 're' || both === 've' || both === 'll' ? apostrophe + 3 : apostrophe
}

function skip(classes: Uint8Array, text: Uint8Array, start: number, mask: number): number {
  let at = start
  for (;;) {
    const byte = text[at]!
    if (byte < 0x80) {
      if (!(classes[byte]! & mask)) {
        return at
      }
      at++
    } else {
      if (!(wideClassAt(classes, text, at) & mask)) {
        return at
      }
      at += widthAt(text, at)
    }
  }
}

function widthAt(text: Uint8Array, at: number): number {
  const byte = text[at]!
  return byte < 0x80 ? 1 : Math.clz32(~byte << 24)
}

function classAt(classes: Uint8Array, text: Uint8Array, at: number): number {
  const byte = text[at]!
  return byte < 0x80 ? classes[byte]! : wideClassAt(classes, text, at)
}

function wideClassAt(classes: Uint8Array, text: Uint8Array, at: number): number {
  const lead = text[at]!
  if (lead === END_BYTE) {
    return 0
  }
  const width = widthAt(text, at)
  let point = lead & (0x7f >> width)
  for (let index = 1; index < width; index++) {
    point = (point << 6) | (text[at + index]! & 0x3f)
  }
  if (point < classes.length) {
    return classes[point]!
  }
  // Past the table, only the variation selectors are in a class.
  return point >= 0xe0100 && point <= 0xe01ef ? MARK : OTHER
}
