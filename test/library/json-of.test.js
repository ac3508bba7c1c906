import { expect, test } from 'vitest'
import { jsonOf } from '../../src/library/json-of'

class Account {
  #id = 1
  get id() {
    return this.#id
  }
}

test.each([
  ['RangeError', Object.assign(new RangeError('far'), { code: 1 })],
  ['function', () => 1],
  ['symbol', Symbol('s')],
  ['invalid date', new Date('never')],
  ['NaN', Object(Number.NaN)],
  ['RegExp', /a/],
  ['Promise', Promise.resolve(1)],
  ['WeakMap', new WeakMap()],
  ['ArrayBuffer', new ArrayBuffer(1)],
  ['Headers', new Headers({ a: 'b' })],
  ['Account', new Account()],
])('refuses the %s', (name, lost) => {
  expect(() => jsonOf({ lost })).toThrow(`JSON cannot hold the ${name} at "lost".`)
  expect(() => jsonOf(lost)).toThrow(name)
})

test('writes what JSON holds', () => {
  const value = [new Date(0), new URL('https://example.com/'), {}, Object.create(null), 2n, null]
  expect(jsonOf(value)).toBe('["1970-01-01T00:00:00.000Z","https://example.com/",{},{},2,null]')
})
