// Each code point is in one class. Classes are bits, so that one mask can test for several.
// The build classifies every code point with these, and the WebAssembly counter splits by them.

export const UPPER = 1
export const LOWER = 2
export const CASELESS = 4
export const MARK = 8
export const NUMBER = 16
export const SPACE = 32
export const NEWLINE = 64
export const OTHER = 128

/** How many code points the table of classes covers. */
export const CLASSED_CODE_POINTS = 0x33000
