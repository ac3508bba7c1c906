import { expect, test } from 'vitest'
import { lint } from '../../../src/engine/lint/lint'
import { codesOf, mended } from './outcomes'

test.each([
  ['users[2]:\n  id: 1\n  name: a\n  id: 2\n  name: b', 'missing-hyphen'],
  ['t[2]{a,b}:\n  - a: 1\n    b: 2\n  - a: 3\n    b: 4', 'not-a-row'],
  ['t[3]{a,b}:\n  1|2\n  3|4\n  5|6', 'row-width'],
  ['s: "one\n  two\n  three"\nn: 1', 'unterminated-string'],
  ['a: 1\nsome words\nmore words\n  and more\nb: 2', 'free-text'],
  ['id,name\n1,a\n2,b', 'other-format'],
  ['t[2:]{x}:\n  a: 1\n  a: 2', 'duplicate-key'],
])('one cause gives one diagnostic, and a guess is never made (%#)', (text, code) => {
  expect(codesOf(text)).toEqual([code])
  expect(mended(text, 'assumed')).toBe('refused')
})

test('a fault that no rule knows still makes the file invalid', () => {
  expect(lint('a[2]: 1', { rules: [] })).toMatchObject({
    valid: false,
    diagnostics: [{ code: 'syntax' }],
  })
})

test.each([
  ['height: 1.80\nlat: 51.50\nrelease_price: 19.90\nconversion: 0.10', []],
  ['Date of birth: 1\nlog: [INFO] done [ok]\nr: [redacted]\nname: {{user}}', []],
  ['v: 1.10', ['version-number']],
  ['s: |\n  # Title\nn: 1', ['block-scalar']],
  ["l[1]:\n  - 'x: y'", ['single-quotes']],
])('only what is almost surely misread is warned of: %j', (text, codes) => {
  expect(codesOf(text)).toEqual(codes)
})

test.each([
  ['users[2]: {id,name}\n  1,Ada\n  2,Bob', 'wrong-opener'],
  ['tags:\n  red\n  blue', 'wrong-opener'],
  ['tags: [\n  "a",\n  "b"\n]', 'wrong-opener'],
  ['cfg: {\n  a: 1\n}', 'wrong-opener'],
  ['title = "x"\n\n[owner]\nname = "y"', 'other-format'],
  ['t[2]{a,b}:\n  1,"x\ny"\n  2,z', 'unterminated-string'],
  ['note: "one\ntwo: x\nthree"', 'unterminated-string'],
])('the real cause is named once: %j', (text, code) => {
  expect(codesOf(text)).toEqual([code])
})
