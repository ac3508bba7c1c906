import { decode, encode } from '@toon-format/toon'
import fc from 'fast-check'
import jsonPatch from 'fast-json-patch'
import { expect, test } from 'vitest'
import { spellPointer } from '../../../src/engine/core/path'
import { applyPatch } from '../../../src/engine/edit/json-patch'
import { patchText } from '../../../src/engine/edit/patch-text'
import { readToon } from '../../../src/engine/toon/read'
import { holds, key, primitive, valuesOf } from '../../values'

const patched = (text, ...operations) => patchText(text, readToon(text), operations)
const add = (path, value) => ({ op: 'add', path, value })
const replace = (path, value) => ({ op: 'replace', path, value })
const remove = (path) => ({ op: 'remove', path })

test.each([
  [
    't[2]{id,v}:\n  a, 1.50\n  # why\n  b, 2.0\n',
    [replace('/t/id=b/id', 'x,y')],
    't[2]{id,v}:\n  a, 1.50\n  # why\n  "x,y", 2.0\n',
  ],
  [
    't[1|]{id|v}:\r\n  a|1.0\r\n\r\nz: 1',
    [add('/t/-', { v: 2, id: 'b|' })],
    't[2|]{id|v}:\r\n  a|1.0\r\n  "b|"|2\r\n\r\nz: 1',
  ],
  [
    't[2]{id}:\n  a\n  # keep\n  b',
    [remove('/t/0'), add('/t/1', { id: 'c' })],
    't[2]{id}:\n  # keep\n  b\n  c',
  ],
  [
    'v: 1.0\nt[1]{id}:\n  # keep\n  a\nw: 2.0',
    [add('/t/0/n', [1])],
    'v: 1.0\n  # keep\nt[1]:\n  - id: a\n    n[1]: 1\nw: 2.0',
  ],
  [
    'l[1]:\n  - a: 1.0\n    b: 2.0\n',
    [remove('/l/0/a'), add('/l/0/c', {})],
    'l[1]:\n  - b: 2.0\n    c:\n',
  ],
  [
    'k[2:]{n}:\n  a: 1.0\n  b: 2',
    [add('/k/c d', { n: 3 }), remove('/k/b')],
    'k[2:]{n}:\n  a: 1.0\n  "c d": 3',
  ],
  ['\uFEFFi[2]: 1.0, b', [add('/i/1', 'x')], '\uFEFFi[3]: 1.0, x, b'],
  [
    'o:\n  # keep\n  a: 1.0\n  b: 1\n',
    [replace('/o', { a: 1, b: 2 })],
    'o:\n  # keep\n  a: 1.0\n  b: 2\n',
  ],
  ['# only a comment\n', [add('/__proto__', 1)], '# only a comment\n__proto__: 1\n'],
  [
    't[1]{v}:\n  # why\n  19.90\nz: 1',
    [{ op: 'move', from: '/t', path: '/u v' }],
    '"u v"[1]{v}:\n  # why\n  19.90\nz: 1',
  ],
  ['a: 1e400\n', [{ op: 'copy', from: '/a', path: '/b' }], 'a: 1e400\nb: 1e+400\n'],
])('a patch touches only what it must (%#)', (text, operations, expected) => {
  expect(patched(text, ...operations)).toBe(expected)
})

test('a patch that doubles the document again and again is refused', () => {
  expect(() =>
    patched('a[1]: 1', ...Array(40).fill({ op: 'copy', from: '/a', path: '/a/-' })),
  ).toThrow(/copies more/)
})

// The oracle refuses these keys.
const keys = key.filter(
  (name) => !['__proto__', 'constructor', 'toJSON'].includes(name) && !/[=]|~2/.test(name),
)
const { value } = valuesOf(keys, primitive)

const pathsIn = (data, path = []) => [
  path,
  ...(data && typeof data === 'object'
    ? Object.keys(data).flatMap((name) => pathsIn(data[name], [...path, name]))
    : []),
]

test('any patch applied to the text decodes to that patch applied to the value, and keeps every comment', () => {
  const step = fc.tuple(
    fc.constantFrom('add', 'add', 'remove', 'replace', 'move', 'copy'),
    fc.nat(),
    fc.nat(),
    fc.option(keys),
    fc.oneof(primitive, value),
  )
  holds(
    fc.property(
      value,
      fc.constantFrom(',', '|', '\t'),
      fc.array(step, { minLength: 1, maxLength: 4 }),
      (data, delimiter, steps) => {
        const text = encode(data, { delimiter })
          .split('\n')
          .map((line, index) => (index % 3 ? line : `# c${index}\n${line}`))
          .join('\n')
        let expected = decode(text)
        const operations = []
        for (const [op, to, from, name, given] of steps) {
          const paths = pathsIn(expected)
          const target = paths[to % paths.length]
          const path = spellPointer(
            op === 'add' && name !== null
              ? [
                  ...target,
                  Array.isArray(jsonPatch.getValueByPointer(expected, spellPointer(target)))
                    ? '-'
                    : name,
                ]
              : target,
          )
          const operation = {
            op,
            path,
            from: spellPointer(paths[from % paths.length]),
            value: given,
          }
          try {
            applyPatch(expected, [operation])
          } catch (error) {
            expect(error.code).toBe('patch-does-not-fit')
            continue
          }
          // The oracle gets these wrong: moves are checked through their two halves.
          const moved = structuredClone(jsonPatch.getValueByPointer(expected, operation.from))
          const halves =
            op === 'move'
              ? path === operation.from
                ? []
                : [remove(operation.from), add(path, moved)]
              : op === 'copy'
                ? [add(path, moved)]
                : [structuredClone(operation)]
          expected = jsonPatch.applyPatch(structuredClone(expected), halves).newDocument
          operations.push(operation)
        }
        const result = patched(text, ...operations)
        expect(decode(result)).toEqual(expected)
        expect(result.match(/^# c\d+$/gm)).toEqual(text.match(/^# c\d+$/gm))
      },
    ),
    1500,
  )
})
