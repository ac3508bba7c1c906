import Ajv from 'ajv'
import Ajv2020 from 'ajv/dist/2020'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { validate } from '../../../src/engine/operations/validate'
import { readSchema } from '../../../src/engine/schema/schema'
import { writeToon } from '../../../src/engine/toon/write'
import { holds } from '../../support/values'

// Few keys and values, so that schemas and data often meet.
const key = fc.constantFrom('a', 'b', 'ab')
const number = fc.constantFrom(-1, 0, 1, 1.5, 2, 4)
const count = fc.nat(2)
const pattern = fc.constantFrom('^a', 'b$', '^\\d+$', '^.$')
const keys = fc.uniqueArray(key, { maxLength: 2 })
const byKey = (member) => fc.dictionary(key, member, { maxKeys: 3, noNullPrototype: true })
const scalar = fc.oneof(number, fc.constantFrom('', 'a', 'ab', '1', '😀', true, false, null))
const nest = (member) => fc.oneof(scalar, fc.array(member, { maxLength: 3 }), byKey(member))
const value = nest(nest(scalar))
const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'null', 'array', 'object')

const ASSERTIONS = {
  type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
  enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }),
  const: value,
  minimum: number,
  maximum: number,
  exclusiveMinimum: number,
  exclusiveMaximum: number,
  multipleOf: fc.constantFrom(0.5, 1, 2),
  minLength: count,
  maxLength: count,
  pattern,
  minItems: count,
  maxItems: count,
  uniqueItems: fc.boolean(),
  minProperties: count,
  maxProperties: count,
  required: keys,
}

const listOf = (schema) => fc.array(schema, { minLength: 1, maxLength: 3 })
const commonTo = (schema) => ({
  ...ASSERTIONS,
  ...Object.fromEntries(
    ['additionalProperties', 'propertyNames', 'not', 'if', 'then', 'else', 'items'].map((name) => [
      name,
      schema,
    ]),
  ),
  properties: byKey(schema),
  patternProperties: fc.dictionary(pattern, schema, { maxKeys: 2, noNullPrototype: true }),
  allOf: listOf(schema),
  anyOf: listOf(schema),
  oneOf: listOf(schema),
})

const OPTIONS = { strict: false, allErrors: true, validateSchema: false }
const DRAFTS = [
  {
    uri: 'http://json-schema.org/draft-07/schema#',
    ajv: new Ajv(OPTIONS),
    keywords: (schema) => ({
      ...commonTo(schema),
      items: fc.oneof(schema, listOf(schema)),
      additionalItems: schema,
      contains: schema,
      dependencies: byKey(fc.oneof(keys, schema)),
    }),
  },
  {
    uri: 'https://json-schema.org/draft/2020-12/schema',
    ajv: new Ajv2020(OPTIONS),
    keywords: (schema) => ({
      ...commonTo(schema),
      prefixItems: listOf(schema),
      contains: schema,
      minContains: count,
      maxContains: count,
      dependentRequired: byKey(keys),
      dependentSchemas: byKey(schema),
    }),
  },
]

function objectOf(keywords) {
  const entries = Object.entries(keywords).map(([name, member]) =>
    fc.tuple(fc.constant(name), member),
  )
  return fc
    .array(fc.oneof(...entries), { minLength: 1, maxLength: 4, size: 'max' })
    .map(Object.fromEntries)
}

test.each(DRAFTS)('the verdict is that of ajv for $uri', ({ uri, ajv, keywords }) => {
  const leaf = fc.oneof(fc.boolean(), objectOf(ASSERTIONS), objectOf(ASSERTIONS))
  const inner = fc.oneof(
    leaf,
    objectOf(keywords(leaf)),
    fc.constant({ $ref: '#/definitions/shared' }),
  )
  const verdicts = { true: 0, false: 0 }
  holds(
    fc.property(
      objectOf(keywords(inner)),
      leaf,
      fc.array(value, { minLength: 10, maxLength: 10 }),
      (root, shared, values) => {
        const schema = { $schema: uri, definitions: { shared }, ...root }
        const theirs = ajv.compile(schema)
        const ours = readSchema(JSON.stringify(schema))
        for (const data of values) {
          const { report } = validate({ text: writeToon(data), label: 'toon', schema: ours }, {})
          expect(report.valid, JSON.stringify(data)).toBe(theirs(data))
          verdicts[report.valid]++
        }
      },
    ),
  )
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(300)
})
