import { expect, test } from 'vitest'
import { replaceEvery } from '../../../src/engine/core/replace'

const withEveryArgument = (match, first, second, offset) =>
  `<${match}|${first}|${second}|${offset}>`

test.each([
  ['text', /\n/g, ','],
  ['nothing', /a/g, ''],
  ['a pattern that never matches', /z/g, '!'],
  ['an empty match', /(?<=a)(?=B)/g, ' '],
  ['an empty match beside an emoji', /(?:)/gu, '.'],
  ['anchors', /^a|\n$/g, '^'],
  ['groups and offsets', /(a)|\\(.)/g, withEveryArgument],
])('a text of any length is replaced as usual: %s', (_name, pattern, replacement) => {
  for (const copies of [0, 1, 4096, 20_001]) {
    const text = 'aB\\n😀 x\n'.repeat(copies)
    expect(replaceEvery(text, pattern, replacement)).toBe(text.replace(pattern, replacement))
  }
})
