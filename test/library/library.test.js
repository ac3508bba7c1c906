import { once } from 'node:events'
import { gzipSync } from 'node:zlib'
import { serve } from '@hono/node-server'
import { Hono as Hono4 } from 'hono'
import { etag } from 'hono/etag'
import { Hono as Hono5 } from 'hono5'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { compress, countTokens, toon } from '../../dist/index.js'
import { startMock } from '../../scripts/mock-server.mjs'
import { raw } from '../support/raw-request'

const rows = Array.from({ length: 40 }, (_, id) => ({ id, name: `entry ${id}` }))
const json = JSON.stringify(rows)
const zipped = {
  'content-type': 'application/json',
  'content-encoding': 'gzip',
  'content-length': `${gzipSync(json).length}`,
}
const TOON = { accept: 'application/toon' }

describe.each([
  [4, Hono4],
  [5, Hono5],
])('the middleware on Node, with Hono %i', (_version, Hono) => {
  let server
  let mock
  let get
  beforeAll(async () => {
    mock = await startMock(({ url }, response) =>
      response
        .writeHead(
          200,
          url === '/broken' ? { ...zipped, 'content-length': gzipSync('{').length } : zipped,
        )
        .end(gzipSync(url === '/broken' ? '{' : json)),
    )
    const app = new Hono()
      .use(toon({ rules: [{ match: '/ruled', limit: 1, format: 'json' }] }))
      .get('/rows', etag(), (c) => c.json(rows, 200, { link: '</rows?page=2>; rel="next"' }))
      .get('/ruled', (c) => c.json(rows))
      .get('/zipped', () => new Response(gzipSync(json), { headers: zipped }))
      .get('/fetched/:name', (c) => fetch(`${mock.url}/${c.req.param('name')}`))
      .post('/echo', async (c) => c.json({ query: c.req.query(), body: await c.req.json() }, 201))
    server = serve({ fetch: app.fetch, port: 0, hostname: '127.0.0.1' })
    await once(server, 'listening')
    get = (path, headers, more) =>
      raw(`http://127.0.0.1:${server.address().port}`, path, { headers, ...more })
  })
  afterAll(() => {
    server.close()
    mock.stop()
  })

  test('leaves answers alone unless a caller or a rule asks', async () => {
    expect(await get('/rows')).toMatchObject({ text: json, headers: { vary: 'Accept' } })
    expect((await get('/ruled')).text).toBe(JSON.stringify(rows.slice(0, 1)))
  })

  test.each(['/rows', '/zipped', '/fetched/rows'])(
    'transcodes %s with no stale length or encoding',
    async (path) => {
      const { text, headers, bytes } = await get(path, TOON)
      expect(text).toMatch(/^\[40\]\{id,name\}:[\s\S]*39,entry 39$/)
      expect(headers['content-encoding']).toBeUndefined()
      expect(Number(headers['content-length'] ?? bytes.length)).toBe(bytes.length)
    },
  )

  test('passes through a body that it cannot read, with correct headers', async () => {
    const { text, headers } = await get('/fetched/broken', TOON)
    expect(text).toBe('{')
    expect(headers['content-encoding']).toBeUndefined()
    expect(headers['x-toon-skipped']).toBe('invalid-json')
  })

  test('shows handlers plain JSON requests', async () => {
    const echo = await get(
      '/echo?a=1&toon.format=json',
      { 'content-type': 'application/toon' },
      { method: 'POST', body: 'n[2]: 1,2' },
    )
    expect(echo).toMatchObject({ status: 201, text: '{"query":{"a":"1"},"body":{"n":[1,2]}}' })
  })

  test('keeps ETags and links working, and refuses a mistaken option', async () => {
    const { headers } = await get('/rows?toon.fields=id', TOON)
    expect(headers.link).toContain('/rows?page=2&toon.fields=id>')
    expect(
      (await get('/rows?toon.fields=id', { ...TOON, 'if-none-match': headers.etag })).status,
    ).toBe(304)
    for (const query of ['toon.feilds=id', 'toon.fields=nope']) {
      expect(await get(`/rows?${query}`)).toMatchObject({
        status: 400,
        headers: { 'content-type': 'application/problem+json' },
      })
    }
  })
})

test('compress gives the cheapest form and its true cost', () => {
  const { text, tokens, saved } = compress(rows)
  expect(tokens).toBeLessThanOrEqual(compress(rows, { format: 'toon', pack: 'off' }).tokens)
  expect(tokens).toBe(countTokens(text))
  expect(saved).toBe(countTokens(json) - countTokens(text))
})

test('compress keeps a BigInt exact, and refuses NaN', () => {
  expect(compress({ id: 2n ** 64n }, { format: 'json' }).text).toBe('{"id":18446744073709551616}')
  expect(() => compress({ ratio: Number.NaN })).toThrow(/NaN at "ratio"/)
})

test('the middleware refuses an unknown option when it is created', () => {
  expect(() => toon({ feilds: ['id'] })).toThrow(/feilds/)
})

test('countTokens refuses what is not text, which it would count as nothing', () => {
  expect(() => countTokens({ a: 1 })).toThrow('must be a string')
})
