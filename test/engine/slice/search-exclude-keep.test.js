import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { encode } from '../../../dist/index.js'
import { holds } from '../../support/values'

const slice = (data, options) => JSON.parse(encode(data, { format: 'json', ...options }))

describe('search', () => {
  const rows = [
    { id: 1, by: { names: ['Alma'] }, ok: true },
    { id: 2, street: 'Hauptstraße', ok: false },
    { id: 3, serial: 9007199254740993n, note: 'a*b', ok: null },
  ]

  test.each([
    ['aL', [1]],
    ['STRASSE', [2]],
    ['740993', [3]],
    ['false', [2]],
    ['*', [3]],
    ['street', []],
  ])('%s finds the rows %j', (search, ids) => {
    expect(slice(rows, { search, fields: 'id' })).toEqual(ids.map((id) => ({ id })))
  })

  test('holds together with where, before the limit', () => {
    const options = { search: 'a', where: { id: 'gt.1' }, limit: 1, fields: 'id' }
    expect(slice(rows, options)).toEqual([{ id: 2 }])
  })

  test('refuses empty text', () => {
    expect(() => slice(rows, { search: '' })).toThrow('at least one character')
  })
})

describe('exclude', () => {
  const row = { id: 1, web_url: 'w', user: { id: 2, api_url: 'a' }, 'a.b': 3 }
  const hosts = { web: { cpu: { n: 1, hz: 2 } }, db: { cpu: { n: 3, hz: 4 } } }

  test.each([
    ['*_url', { id: 1, user: { id: 2 }, 'a.b': 3 }],
    ['id,a~2b', { web_url: 'w', user: { api_url: 'a' } }],
    ['user.id', { ...row, user: { api_url: 'a' } }],
    ['u*.*', { ...row, user: {} }],
    ['typo,id.x', row],
  ])('%s leaves %j', (exclude, expected) => {
    expect(slice([row], { exclude })).toEqual([expected])
  })

  test.each([
    ['cpu.hz', { web: { cpu: { n: 1 } }, db: { cpu: { n: 3 } } }],
    ['web.cpu', { web: {}, db: hosts.db }],
    ['web', { db: hosts.db }],
  ])('%s means the same in a keyed table, paged or not', (exclude, expected) => {
    expect(slice(hosts, { exclude })).toEqual(expected)
    expect(slice(hosts, { exclude, offset: 0 })).toEqual(expected)
  })

  test('drops a dotted column that fields named', () => {
    const options = { format: 'csv', fields: 'id,user.id,user.api_url', exclude: '*_url' }
    expect(encode([row], options)).toBe('id,user.id\n1,2\n')
  })
})

test('with keep=last, asking as _omitted says gives the earlier rows, in order', async () => {
  const log = Array.from({ length: 60 }, (_, n) => ({ n, level: n % 3, text: `entry ${n}` }))
  const rowOptions = fc.record(
    {
      where: fc.constant({ level: 'gte.1' }),
      search: fc.constant('1'),
      sort: fc.constant('-level'),
      offset: fc.nat(9),
      limit: fc.nat(50),
    },
    { requiredKeys: [] },
  )
  let cuts = 0
  const property = fc.property(rowOptions, fc.integer({ min: 70, max: 300 }), (given, budget) => {
    const rows = []
    let options = { ...given, path: 'log', keep: 'last', max_tokens: budget }
    let answer = slice({ log }, options)
    for (; answer._omitted; answer = slice({ log }, options)) {
      const [{ path, next_offset, next_limit }] = answer._omitted
      rows.unshift(...answer.items)
      options = { ...options, path, offset: next_offset, limit: next_limit }
      cuts++
    }
    expect([...answer, ...rows]).toEqual(slice(log, given))
  })
  await holds(property, 60)
  expect(cuts).toBeGreaterThan(60)
})
