import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readNumber } from '../../../src/engine/core/number'
import { Problem } from '../../../src/engine/core/problem'
import { FORMATS, INPUT_FORMAT_NAMES } from '../../../src/engine/formats/formats'
import { readSource } from '../../../src/engine/pipeline/source'
import { awkwardText, damaged, holds, key, primitive, valuesOf } from '../../support/values'

const markers = fc
  .array(
    fc.constantFrom(
      '\n',
      '\n\n',
      '<text 1>',
      '</text>',
      '<text2 1 a>',
      '</text2>',
      ' ',
      'no',
      '<<',
      '---',
      '~',
      '0o7',
      '\u0085',
      'x'.repeat(200),
    ),
    { maxLength: 4 },
  )
  .map((parts) => parts.join(''))
const exact = fc.constantFrom('7312345678901234567', '90071992547409.93', '1e400').map(readNumber)
const { value, list, object } = valuesOf(
  fc.oneof(key, markers),
  fc.oneof(primitive, markers, exact),
)
const withoutNull = valuesOf(
  key,
  fc.oneof(awkwardText, markers, exact, fc.integer(), fc.boolean()),
).object
const write = (format, data) => FORMATS[format].write(data, { formulas: 'keep' }, [])

test.each([
  ['yaml', value],
  ['jsonl', list.filter((rows) => rows.length > 0)],
  ['blocks', value.filter((data) => write('blocks', data) !== '')],
  ['toml', withoutNull.filter((data) => Object.keys(data).length > 0)],
])('%s reads back to the same value', (format, values) => {
  holds(
    fc.property(values, (data) => {
      expect(readSource(write(format, data), format).value).toEqual(data)
    }),
    800,
  )
})

test.each(['csv', 'tsv'])('%s reads back to the same text', (format) => {
  holds(
    fc.property(
      fc.array(
        fc.record(
          { id: fc.constant('x'), a: awkwardText, b: awkwardText },
          { noNullPrototype: true },
        ),
        {
          minLength: 1,
        },
      ),
      (rows) => {
        expect(readSource(write(format, rows), format, { types: 'text' }).value).toEqual(rows)
      },
    ),
    800,
  )
})

test('no reader fails on damaged text except with a problem that names a cause', () => {
  const texts = fc.oneof(
    object.map((data) => write('yaml', data)),
    withoutNull.map((data) => write('toml', data)),
    value.map((data) => write('blocks', data)),
    list.map((rows) => write('jsonl', rows)),
  )
  holds(
    fc.property(
      damaged(texts),
      fc.constantFrom(undefined, ...INPUT_FORMAT_NAMES),
      (text, format) => {
        try {
          write('json', readSource(text, format).value)
        } catch (error) {
          expect(error).toBeInstanceOf(Problem)
        }
      },
    ),
    3000,
  )
})
