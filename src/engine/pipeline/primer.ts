// V8 optimises only the branches that it has seen run, and throws that code away at each new kind
// of data. Over an isolate's first megabytes, that costs more than the writing itself.

import { readJson, writeJson } from '../formats/json'
import { packer } from '../pack/pack'
import { writeToon } from '../toon/write'

/** V8 keeps notes on a function only after it has run a few times. */
const ROUNDS = 3

/** V8 stores each of these arrays in another way. */
const ARRAYS = { none: [], integers: [1, 2], doubles: [0.5, 1e21], others: [true, null] }

const ROWS = Array.from({ length: 6 }, (_, id) => ({
  id: id % 2 === 0 ? id : id + 0.5,
  same: ARRAYS,
  owner: id === 0 ? null : { name: `user ${id}`, 'a,b': { id } },
  tags: [
    { id, name: 'a' },
    { id, name: `${id}` },
  ],
  sizes: Object.values(ARRAYS)[id % 4],
  ...(id % 2 === 0 && { note: '[x]', _same: '~' }),
}))

/** Each layout and each kind of token that the writers have. */
const SAMPLE = JSON.stringify({
  texts: ['', ' a', 'a ', '-', '#', '1', '+1', '1a', 'true', 'word', 'a,b', '"\\\n', 'é語😀', 'é"'],
  ...ARRAYS,
  table: [
    { a: 1, b: { c: 'x' }, d: { e: 1 } },
    { a: 2, b: { c: 'y' }, d: { e: 2 } },
    { b: { c: 'z' }, a: 3, d: { e: 3 } },
  ],
  entries: { 'a b': { x: 1 }, 1: { x: 2 }, é: { x: 3 } },
  list: [1, 'a', {}, [{ a: 1 }], { a: { b: [1] }, c: {} }, ...Object.values(ARRAYS)],
  'a key that is long enough to be measured': [{ a: 1 }, { a: 1, b: 2 }, { b: 1 }],
  rows: ROWS,
  keyedRows: { ...ROWS },
})

/** Priming takes some milliseconds, which a host that sees only short texts would not win back. */
const MIN_TEXT_LENGTH = 32_000

let isPrimed = false

/** Runs the common branches of reading JSON, packing and writing, before the first long text. */
export function primeFor(text: string): void {
  if (isPrimed || text.length < MIN_TEXT_LENGTH) {
    return
  }
  isPrimed = true
  for (let round = 0; round < ROUNDS; round++) {
    for (const json of [SAMPLE, '{"id":12345678901234567890,"at":[1.5e3]}']) {
      const value = readJson(json)
      for (const form of [value, packer(value, 'tables')('toon') ?? null]) {
        writeToon(form)
        writeJson(form)
      }
    }
  }
}
