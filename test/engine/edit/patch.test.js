import { decode, encode } from '@toon-format/toon'
import fc from 'fast-check'
import jsonPatch from 'fast-json-patch'
import { expect, test } from 'vitest'
import { spellPointer } from '../../../src/engine/core/path'
import { patchText } from '../../../src/engine/edit/patch-text'
import { readToon } from '../../../src/engine/toon/read'
import { holds, key, primitive, valuesOf } from '../../support/values'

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

const isContainer = (data) => data !== null && typeof data === 'object'

const step = fc.record({
  op: fc.constantFrom('add', 'add', 'remove', 'replace', 'move', 'copy'),
  to: fc.nat(),
  from: fc.nat(),
  newKey: fc.option(keys),
  value: fc.oneof(primitive, value),
})

/** Aims a random step at paths that the data has. */
function operationFor(data, { op, to, from, newKey, value }) {
  const paths = pathsIn(data)
  const target = [...paths[to % paths.length]]
  if (op === 'add' && newKey !== null) {
    const parent = jsonPatch.getValueByPointer(data, spellPointer(target))
    target.push(Array.isArray(parent) ? '-' : newKey)
  }
  return { op, path: spellPointer(target), from: spellPointer(paths[from % paths.length]), value }
}

/** A move or a copy as RFC 6902 defines it, since the oracle gets some of its own wrong. */
function asAddsAndRemoves(data, operation) {
  const { op, path, from } = operation
  const source = jsonPatch.getValueByPointer(data, from)
  if (op === 'copy') {
    return [add(path, source)]
  }
  if (op === 'move') {
    return path === from ? [] : [remove(from), add(path, source)]
  }
  return [operation]
}

/** The data after an operation, or undefined if the operation is illegal. */
function oracle(data, operation) {
  const { op, path, from } = operation
  const movesIntoItself = op === 'move' && path.startsWith(`${from}/`)
  const removesDocument = op === 'remove' && path === ''
  if (movesIntoItself || removesDocument) {
    return undefined
  }
  let result = structuredClone(data)
  for (const part of structuredClone(asAddsAndRemoves(data, operation))) {
    if (part.path !== '' && !isContainer(result)) {
      return undefined
    }
    try {
      result = jsonPatch.applyOperation(result, part, true).newDocument
    } catch (error) {
      if (error instanceof jsonPatch.JsonPatchError) {
        return undefined
      }
      throw error
    }
  }
  return result
}

const withComments = (text) =>
  text
    .split('\n')
    .map((line, index) => (index % 3 === 0 ? `# c${index}\n${line}` : line))
    .join('\n')
const commentsIn = (text) => text.match(/^# c\d+$/gm)

test('a patch is refused only if illegal, and otherwise gives the patched value with every comment', () => {
  const delimiters = fc.constantFrom(',', '|', '\t')
  const steps = fc.array(step, { minLength: 1, maxLength: 4 })
  let legalCount = 0
  let illegalCount = 0
  const property = fc.property(value, delimiters, steps, (data, delimiter, chosenSteps) => {
    const text = withComments(encode(data, { delimiter }))
    let expected = decode(text)
    const operations = []
    for (const chosen of chosenSteps) {
      const operation = operationFor(expected, chosen)
      const next = oracle(expected, operation)
      if (next === undefined) {
        illegalCount++
        expect(() => patched(text, ...operations, operation)).toThrow(
          expect.objectContaining({ code: 'patch-does-not-fit' }),
        )
      } else {
        legalCount++
        expected = next
        operations.push(operation)
      }
    }
    const result = patched(text, ...operations)
    expect(decode(result)).toEqual(expected)
    expect(commentsIn(result)).toEqual(commentsIn(text))
  })
  holds(property, 1500)
  expect(illegalCount).toBeGreaterThan(0)
  expect(legalCount).toBeGreaterThan(illegalCount)
})
