import { expect, test } from 'vitest'
import { space } from '../../support/keys'

const log = Array.from({ length: 40 }, (_, n) => ({ n, by: { name: `user ${n}`, web_url: 'u' } }))

async function read(lens, query = '') {
  const team = space()
  const byId = { 1: { rank: 1 }, 2: { rank: 2 } }
  await team.put('docs/a', JSON.stringify({ log, byId, _lenses: { mine: lens } }))
  return team.get(`docs/a?lens=mine${query}`)
}

test("a lens's own search, fields and exclude give dotted columns", async () => {
  const lens = { path: 'log', search: 39, fields: 'n,by.name,by.web_url,by.typo', exclude: '*_url' }
  expect((await read(lens, '&format=csv')).text).toBe('n,by.name\n39,user 39\n')
})

test("a note says when integer-like keys undo a lens's own sort", async () => {
  const notes = async (sort) => (await read({ path: 'byId', sort })).headers['x-toon-notes']
  expect(await notes('-rank')).toContain('not in the order asked for')
  expect(await notes('rank')).toBeUndefined()
})

test("a lens's budget can keep the last rows", async () => {
  const { json } = await read({ path: 'log', max_tokens: 100, keep: 'last' }, '&format=json')
  expect(json.items).toEqual(log.slice(json._omitted[0].next_limit))
})
