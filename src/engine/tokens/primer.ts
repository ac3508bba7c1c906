// V8 optimises only the branches that it has seen run. Each new kind of text then throws the
// optimised code away, which cost more than the counting itself over the first megabytes.

const EVERY_KIND_OF_PIECE = [
  "It's we'll I'M x'ſ o'z 'tis 'x ABCdef ÉCOLE 東京AB e\u0301 \u0301! ½٣4 1 12 1234",
  '{"a":[1],\n\n/ "b"}\r\n \t\n  x\u00a0\u00a0y 😀\u{e0101}\u{e0001}',
  'zqxjvkwpfhgbzqxjvkwp qzj zq configuration getElementsByTagName',
].join('\n')

/** Counted once when a vocabulary is opened, so that every branch of the counter has run. */
export const PRIMER = [
  // V8 begins to keep notes on a function only after it has run for a while.
  ...Array.from('bcdfg', (letter) => EVERY_KIND_OF_PIECE.replace(/[eqx]/g, `$&${letter}`)),
  EVERY_KIND_OF_PIECE,
  EVERY_KIND_OF_PIECE,
  `${'qz'.repeat(60)}  `,
].join('\n')
