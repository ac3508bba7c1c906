import { once } from 'node:events'
import { request } from 'node:http'
import { brotliCompressSync, deflateSync, gunzipSync, gzipSync } from 'node:zlib'
import { decode } from '@toon-format/toon'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { startMock } from '../../../scripts/mock-server.mjs'
import { startServer } from '../../../scripts/server.mjs'
import { raw } from '../../support/raw-request'

const SECRET = 'upstream-secret-value'
const JSON_TYPE = { 'content-type': 'application/json' }
const TOON = { accept: 'application/toon' }
const rows = Array.from({ length: 60 }, (_, id) => ({ id, name: `entry ${id}` }))
const pair = '[{"id":9007199254740993,"n":"a"},{"id":2,"n":"b"}]'
const pairToon = '[2]{id,n}:\n  9007199254740993,a\n  2,b'

let mock
let server
/** How the mock upstream handles the next request. */
let handleUpstream
const reply = (body, headers = JSON_TYPE, status = 200) => {
  handleUpstream = (_request, response) => response.writeHead(status, headers).end(body)
}
const get = (path, headers, more) => raw(server.url, `/proxy/${path}`, { headers, ...more })

beforeAll(async () => {
  mock = await startMock((...exchange) => handleUpstream(...exchange))
  const closed = await startMock(() => {})
  closed.stop()
  const UPSTREAMS = {
    crm: {
      url: `${mock.url}/api`,
      headers: { authorization: `Bearer $\{CRM_TOKEN}` },
      methods: ['GET'],
      rules: [{ match: '/people*', fields: ['n'] }],
    },
    slow: {
      url: mock.url,
      public: true,
      timeout_ms: 1000,
      rules: [{ match: '/ruled', where: { kind: 'b' } }],
    },
    down: { url: closed.url, public: true },
  }
  const API_KEYS = [
    { name: 'ci', key: 'tek_ci', upstreams: ['cr*'] },
    { name: 'other', key: 'tek_other' },
  ]
  server = await startServer({
    env: { UPSTREAMS, API_KEYS, CRM_TOKEN: SECRET, CORS_ORIGINS: 'https://app.example' },
    args: ['--upstream', `api=${mock.url}/v2/`],
  })
})
afterAll(async () => {
  mock.stop()
  await server.stop()
})

describe('requests', () => {
  test.each(['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'])(
    '%s goes through as sent, less our options and keys',
    async (method) => {
      reply('{}')
      const body = Buffer.from([0, 255, 1])
      const headers = {
        'content-length': 3,
        authorization: 'Bearer theirs',
        'x-api-key': 'tek_ci',
        cookie: 'a=1',
        te: 'trailers',
        'x-own': '1',
      }
      await get('api/a%2Fb/c?x=%7e+1&toon.pack=max&x&key=tek_ci&y=', headers, { method, body })
      expect(mock.last).toMatchObject({
        method,
        url: '/v2/a%2Fb/c?x=%7e+1&x&y=',
        bytes: body,
        headers: { authorization: 'Bearer theirs', 'x-own': '1', 'content-length': '3' },
      })
      expect(
        Object.keys(mock.last.headers).filter((name) =>
          /^(x-api-key|cookie|te|cf-conn.*|mf-.*)$/.test(name),
        ),
      ).toEqual([])
    },
  )

  test('a TOON body goes up as JSON, and Accept trades TOON for JSON', async () => {
    await get(
      'api/x',
      { 'content-type': 'text/toon', accept: 'application/toon, application/vnd.x+json' },
      { method: 'POST', body: pairToon },
    )
    expect(mock.last.bytes.toString()).toBe(pair)
    expect(mock.last.headers).toMatchObject(JSON_TYPE)
    expect(mock.last.headers.accept).toBe('application/vnd.x+json, application/json')
  })

  test.each([
    '..%2fadmin',
    'a/%2e%2e%2f%2e%2e%2fadmin',
    '%252e%252e/admin',
    '..;/admin',
    '..%5cadmin',
    '%c0%ae%c0%ae/x',
    '../../admin',
    '%2e%2e/admin',
  ])('the path %s never reaches the upstream', async (path) => {
    mock.last = undefined
    expect([400, 404]).toContain((await get(`api/${path}`)).status)
    expect(mock.last).toBeUndefined()
  })

  test('a private upstream needs a key with the right, and keeps its secret', async () => {
    reply(pair, {
      ...JSON_TYPE,
      'x-echo': SECRET,
      'cache-control': 'public, max-age=60',
      'set-cookie': 'a=1',
    })
    const statusOf = async (...call) => (await get(...call)).status
    expect(await statusOf('crm/x')).toBe(401)
    expect(await statusOf('crm/x', { 'x-toon-key': 'tek_other' })).toBe(403)
    expect(await statusOf('nope/x')).toBe(404)
    expect(await statusOf('crm/x', { 'x-toon-key': 'tek_ci' }, { method: 'DELETE' })).toBe(405)
    const { headers, text } = await get('crm/people?q=private-query', {
      authorization: 'Bearer tek_ci',
    })
    expect(mock.last.headers.authorization).toBe(`Bearer ${SECRET}`)
    expect(text).toBe('[2]{n}:\n  a\n  b')
    expect(headers['cache-control']).toBe('private, max-age=60')
    expect(headers['x-echo']).toBeUndefined()
    expect(headers['set-cookie']).toBeUndefined()
    await vi.waitFor(() =>
      expect(server.output()).toMatch(
        /"upstream":"crm","status":200,"key":"ci","tokens":\d+,"saved":\d+/,
      ),
    )
    expect(server.output()).not.toMatch(/tek_ci|secret|private-query/)
  })

  test('only listed origins may call from a browser, whatever the upstream allows', async () => {
    reply('{}', { ...JSON_TYPE, 'access-control-allow-origin': '*' })
    const allowed = async (origin) =>
      (await get('api/x', { origin })).headers['access-control-allow-origin']
    expect(await allowed('https://app.example')).toBe('https://app.example')
    expect(await allowed('https://else.example')).toBeUndefined()
  })
})

describe('responses', () => {
  test('are untouched by default, and HTML cannot run scripts', async () => {
    reply('{ "a" : 1.0 }', { ...JSON_TYPE, vary: 'Cookie', etag: '"1"' })
    const { text, headers } = await get('api/x')
    expect(text).toBe('{ "a" : 1.0 }')
    expect(headers.etag).toBe('"1"')
    expect(headers['content-security-policy']).toBe('sandbox')
    expect(headers['x-toon-skipped']).toBeUndefined()
    expect(headers.vary).toContain('Cookie, Accept')
  })

  test.each([
    ['plain JSON', pair, {}],
    ['a vendor type', pair, { 'content-type': 'application/vnd.api+json; charset=utf-8' }],
    [
      'JSON Lines',
      pair.slice(1, -1).replace('},', '}\n'),
      { 'content-type': 'application/x-ndjson' },
    ],
    ['gzip', gzipSync(pair), { 'content-encoding': 'gzip' }],
    ['brotli', brotliCompressSync(pair), { 'content-encoding': 'br' }],
    ['deflate', deflateSync(pair), { 'content-encoding': 'deflate' }],
  ])('%s is transcoded, and loses its stale headers', async (_name, body, more) => {
    reply(body, {
      ...JSON_TYPE,
      'content-length': body.length,
      'content-digest': 'x',
      'accept-ranges': 'bytes',
      ...more,
    })
    const { text, headers } = await get('api/x', TOON)
    expect(text).toBe(pairToon)
    expect(headers['content-digest']).toBeUndefined()
    expect(headers['accept-ranges']).toBeUndefined()
    expect(headers['content-encoding']).toBeUndefined()
    expect(Number(headers['x-tokens'])).toBeGreaterThan(0)
  })

  const huge = `[${'"0123456789",'.repeat(400_000)}1]`
  test.each(
    [
      ['status-404', pair, {}, 404],
      ['status-206', pair, {}, 206],
      ['no-body', '', {}, 204],
      ['status-304', '', {}, 304],
      ['not-json', '<b>', { 'content-type': 'text/html' }],
      ['no-transform', pair, { 'cache-control': 'no-transform' }],
      ['invalid-json', '{"a":', {}],
      ['bad-encoding', Buffer.from('"\xe9"', 'latin1'), {}],
      ['unpaired-surrogate', '["\\ud83d"]', {}],
      ['too-deep', '['.repeat(200) + ']'.repeat(200), {}],
      ['too-large', huge, { 'transfer-encoding': 'chunked' }],
    ].map(([reason, body, more, status = 200]) => ({ reason, body, more, status })),
  )('$reason goes out whole, with the reason', async ({ reason, body, more, status }) => {
    reply(body, { ...JSON_TYPE, ...more }, status)
    const got = await get('api/x', TOON)
    expect(got.status).toBe(status)
    expect(got.headers['x-toon-skipped']).toBe(reason)
    expect(got.bytes.equals(Buffer.from(body))).toBe(true)
  })

  test('a compressed response that is not transcoded is still readable', async () => {
    for (const body of ['{"a":', huge]) {
      reply(gzipSync(body), { ...JSON_TYPE, 'content-encoding': 'gzip' })
      for (const asked of [TOON, {}]) {
        const { bytes, headers } = await get('api/x', { ...asked, 'accept-encoding': 'gzip' })
        expect(
          `${headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes}` === body,
        ).toBe(true)
      }
    }
  })

  test('a caller that accepts no compression gets none, whatever the upstream does', async () => {
    reply(gzipSync('plain'), { 'content-type': 'application/x-thing', 'content-encoding': 'gzip' })
    expect((await get('api/x')).text).toBe('plain')
  })

  test('HEAD keeps its headers', async () => {
    reply(pair, { ...JSON_TYPE, 'content-length': pair.length })
    expect((await get('api/x', TOON, { method: 'HEAD' })).headers).toMatchObject({
      ...JSON_TYPE,
      'x-toon-skipped': 'no-body',
    })
  })

  test('a slice that does not fit is refused for GET, and gives the original after POST or from a rule', async () => {
    reply('[{"a":1}]')
    expect((await get('api/x?toon.fields=b')).status).toBe(400)
    const original = { text: '[{"a":1}]', headers: { 'x-toon-skipped': 'unknown-field' } }
    expect(await get('api/x?toon.fields=b', {}, { method: 'POST' })).toMatchObject(original)
    expect(await get('crm/people', { 'x-toon-key': 'tek_ci' })).toMatchObject(original)
  })

  test('each variant has its own ETag, which works through to the upstream', async () => {
    handleUpstream = ({ headers }, response) =>
      response
        .writeHead(headers['if-none-match'] === '"v1"' ? 304 : 200, { ...JSON_TYPE, etag: '"v1"' })
        .end(pair)
    const { etag } = (await get('api/x', TOON)).headers
    expect(await get('api/x', { ...TOON, 'if-none-match': `W/${etag}` })).toMatchObject({
      status: 304,
      headers: { etag },
    })
    expect((await get('api/x?toon.fields=id', { ...TOON, 'if-none-match': etag })).status).toBe(200)
    expect((await get('api/x', { ...TOON, 'if-none-match': '"v1"' })).status).toBe(200)
    expect((await get('api/x', { 'if-none-match': etag })).status).toBe(200)
    await get('api/x', { 'if-match': `W/${etag}` }, { method: 'PUT' })
    expect(mock.last.headers['if-match']).toBe('"v1"')
  })

  test('a redirect is not followed, and comes back through the proxy only if it points at the upstream', async () => {
    const locationFor = async (location) => {
      reply('', { location }, 302)
      return (await get('api/x?toon.pack=max')).headers.location
    }
    expect(await locationFor('/v2/y?a=1')).toBe(`${server.url}/proxy/api/y?a=1&toon.pack=max`)
    expect(await locationFor('/v22/y')).toBe(`${mock.url}/v22/y`)
  })

  test.each([
    ['a bare array', (page) => page, 'toon.fields=id'],
    ['an envelope', (page) => ({ count: 60, items: page }), 'toon.fields=count,items.id'],
  ])(
    'following next through %s yields every row once under a budget',
    async (_name, wrap, fields) => {
      handleUpstream = ({ url }, response) => {
        const page = Number(/page=(\d)/.exec(url)?.[1] ?? 0)
        const link =
          page < 1
            ? { link: `<${mock.url}/v2/x?page=1>; rel="next", <https://docs.example/>; rel="help"` }
            : {}
        response
          .writeHead(200, { ...JSON_TYPE, ...link })
          .end(JSON.stringify(wrap(rows.slice(page * 30, page * 30 + 30))))
      }
      const seen = []
      for (let url = `${server.url}/proxy/api/x?toon.max_tokens=70&${fields}`; url; ) {
        const page = await fetch(url, { headers: TOON })
        const value = decode(await page.text())
        seen.push(...(value.items ?? value))
        url = /<([^>]*)>; rel="next"/.exec(page.headers.get('link'))?.[1]
      }
      expect(seen).toEqual(rows.map(({ id }) => ({ id })))
    },
  )
})

test.each([
  ['two arrays', 'api/x?', (all) => ({ data: all.slice(0, 30), included: all.slice(30) })],
  [
    'arrays inside rows',
    'api/x?toon.limit=3&',
    (all) => [
      { kids: all.slice(0, 40) },
      ...all.slice(40, 41),
      { kids: all.slice(41) },
      { name: 'entry past the limit' },
    ],
  ],
  [
    "rows that a rule's filter chose",
    'slow/ruled?',
    (all) => [
      { kind: 'a', name: 'entry filtered out' },
      { kind: 'b', kids: all },
    ],
  ],
])('following next yields every row once from %s', async (_name, start, shape) => {
  reply(JSON.stringify(shape(rows)))
  const seen = []
  for (let url = `${server.url}/proxy/${start}toon.max_tokens=150&toon.format=json`; url; ) {
    const page = await fetch(url)
    seen.push(...((await page.text()).match(/entry [^"]+/g) ?? []))
    url = /<([^>]*)>; rel="next"/.exec(page.headers.get('link'))?.[1]
  }
  expect(seen.sort()).toEqual(rows.map(({ name }) => name).sort())
})

test('what cannot be sent on as it is gets an error, and a wrong charset changes nothing', async () => {
  reply('{"a":"é"}', { 'content-type': 'application/json; charset=iso-8859-1' })
  expect((await get('api/x', TOON)).text).toBe('a: é')
  expect(
    (await get('api/x', { 'content-length': 2, connection: 'close' }, { body: '{}' })).status,
  ).toBe(400)
  reply('', {}, 999)
  expect((await get('api/x')).status).toBe(502)
})

describe('connections', () => {
  test.each([
    ['refused', 'down', () => {}, 502],
    ['reset', 'api', ({ socket }) => socket.destroy(), 502],
    [
      'cut short',
      'api',
      (_request, response) =>
        response.writeHead(200, JSON_TYPE).write('[1', () => response.destroy()),
      502,
    ],
    ['silent', 'slow', () => {}, 504],
  ])('one that is %s is marked as our error', async (_name, upstream, behave, status) => {
    handleUpstream = behave
    expect(await get(`${upstream}/x`, TOON)).toMatchObject({
      status,
      headers: { 'proxy-status': expect.stringMatching(/^toon-edge; error=\w+$/) },
    })
  })

  test.each(['text/event-stream', 'application/x-ndjson'])(
    'a live %s is not held back, and hanging up ends it upstream',
    async (type) => {
      let closed
      handleUpstream = (_request, response) => {
        closed = once(response, 'close')
        response.writeHead(200, { 'content-type': type })
        const ticking = setInterval(() => response.write('1\n'), 50)
        response.on('close', () => clearInterval(ticking))
      }
      const [response] = await once(
        request(`${server.url}/proxy/api/x`, { headers: TOON }).end(),
        'response',
      )
      expect(`${(await once(response, 'data'))[0]}`).toMatch(/^1\n/)
      response.destroy()
      await closed
    },
  )

  test('hanging up before the response begins cancels the call', async () => {
    const call = request(`${server.url}/proxy/api/x`).on('error', () => {})
    let isClosed = false
    handleUpstream = (_request, response) => {
      response.on('close', () => {
        isClosed = true
      })
      // Local workerd takes a plain close for a half-close until it has something to write.
      call.socket.resetAndDestroy()
    }
    call.end()
    await vi.waitFor(() => expect(isClosed).toBe(true), { timeout: 10_000 })
  })
})
