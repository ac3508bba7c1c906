// Seeded generators that favour the values which are hard to write in TOON.
import fc from 'fast-check'

/** Asserts a property. `SEED` picks other cases, and `RUNS` multiplies their number. */
export const holds = (property, numRuns = 300) =>
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 20261225),
    numRuns: numRuns * Number(process.env.RUNS ?? 1),
  })

const FRAGMENTS = [
  ...' ,:"\\|-#[]{}\t\n\r~./@$=*é中😀',
  'a',
  'b',
  'id',
  'true',
  'null',
  '1',
  '05',
  '1e3',
  '- ',
  '[2]',
  '\uFEFF',
]

export const awkwardText = fc.oneof(
  fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 5 }).map((parts) => parts.join('')),
  fc.constantFrom('Ada', 'two words', '', 'https://x.test/a'),
)

export const key = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('a', 'b', 'c', 'id', 'name') },
  fc.constantFrom('__proto__', 'constructor', 'toJSON', '0', ''),
  awkwardText,
)

export const primitive = fc.oneof(
  awkwardText,
  fc.integer({ min: -5, max: 500 }),
  // Adding zero turns -0, which TOON writes as 0, into 0.
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
  fc.constantFrom(true, false, null),
)

/**
 * Values of every form that TOON has: objects, lists, tables, nested field groups and keyed tables.
 */
export function valuesOf(keys, primitives) {
  const objectOf = (values) =>
    fc.array(fc.tuple(keys, values), { maxLength: 4 }).map(Object.fromEntries)
  const rows = fc
    .tuple(fc.uniqueArray(keys, { minLength: 1, maxLength: 3 }), fc.boolean())
    .chain(([names, grouped]) => {
      const cell = (index) => (grouped && index === 1 ? primitives.map((x) => ({ x })) : primitives)
      const row = fc
        .tuple(...names.map((name, index) => cell(index).map((value) => [name, value])))
        .map(Object.fromEntries)
      return fc.array(row, { minLength: 1, maxLength: 5 })
    })
  const keyed = rows.map((all) => Object.fromEntries(all.map((row, index) => [`k${index}`, row])))
  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4, depthSize: 'medium' },
      primitives,
      rows,
      keyed,
      tie('list'),
      tie('object'),
      tie('object'),
    ),
    list: fc.array(tie('value'), { maxLength: 4 }),
    object: objectOf(tie('value')),
  }))
}

export const { value, object } = valuesOf(key, primitive)

/** Deletes, inserts, repeats and shifts, as a careless edit would. */
export function damaged(texts) {
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(2),
    fc.constantFrom('', '\n', '\n\n', '\n  ', '  ', '\n# c\n', ...FRAGMENTS),
  )
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) =>
    edits
      .reduce((result, [position, removed, inserted]) => {
        const at = position % (result.length + 1)
        return result.slice(0, at) + inserted + result.slice(at + removed)
      }, text)
      .toWellFormed(),
  )
}
