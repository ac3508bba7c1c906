// jq through each way in, as built.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { decode, encode, toon } from '../../../dist/index.js'
import { startMock } from '../../../scripts/mock-server.mjs'
import { startServer } from '../../../scripts/server.mjs'
import { toonEdge } from '../../support/command'
import { resultOf } from '../../support/tool-results'

const parts = Array.from({ length: 40 }, (_, n) => ({ id: n, bin: n % 2 ? 'b' : 'a', count: 2 }))
const json = JSON.stringify({ parts })
const TOTALS = '.parts | group_by(.bin) | map({bin: .[0].bin, count: map(.count) | add})'
const totals = [
  { bin: 'a', count: 40 },
  { bin: 'b', count: 40 },
]

let upstream
let server
beforeAll(async () => {
  upstream = await startMock((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(json),
  )
  const rules = [
    { match: '/totals', jq: TOTALS, format: 'json' },
    { match: '/clock', jq: 'now' },
  ]
  server = await startServer({ env: { UPSTREAMS: { shop: { url: upstream.url, rules } } } })
})
afterAll(async () => {
  upstream.stop()
  await server.stop()
})

function call(path, query = {}, { method, body } = {}) {
  const url = new URL(path, server.url)
  for (const [name, value] of Object.entries(query)) {
    url.searchParams.set(name, value)
  }
  return fetch(url, { method, body, headers: { 'x-toon-key': server.key } })
}

describe('routes', () => {
  const encoded = (query) =>
    call('/v1/encode', { format: 'json', ...query }, { method: 'POST', body: json })

  test('the other options work on the result, and notes are in a header', async () => {
    const response = await encoded({ jq: '.parts[]', 'where.id': 'gte.38', fields: 'bin' })
    expect(await response.json()).toEqual([{ bin: 'a' }, { bin: 'b' }])
    expect(response.headers.get('x-toon-notes')).toContain('40 outputs')
  })

  test('a budget cuts the result', async () => {
    const answer = await (await encoded({ jq: '{kept: .parts}', max_tokens: 100 })).json()
    expect(answer._omitted).toMatchObject([{ path: 'kept', next_offset: answer.kept.length }])
  })

  test('a conversion may read the time', async () => {
    expect(await (await encoded({ jq: 'now' })).json()).toBeCloseTo(Date.now() / 1000, -2)
  })

  test.each([
    ['.parts[ |', 400],
    ['.parts + 1', 422],
    ['"a" * 40 + "!" | test("^(a+)+$")', 422],
  ])('%s is a %i, and the next request is sound', async (jq, status) => {
    expect((await encoded({ jq })).status).toBe(status)
    expect(await (await encoded({ jq: TOTALS })).json()).toEqual(totals)
  })
})

describe('the proxy', () => {
  test('next links page through the result', async () => {
    const query = { 'toon.jq': '.parts | reverse', 'toon.max_tokens': 200, 'toon.format': 'json' }
    const pages = []
    for (let response = await call('/proxy/shop/', query); response; ) {
      const page = await response.json()
      pages.push(page.items ?? page)
      const [, next] = /<([^>]*)>; rel="next"/.exec(response.headers.get('link')) ?? []
      response = next && (await call(next))
    }
    expect(pages.length).toBeGreaterThan(1)
    expect(pages.flat()).toEqual(parts.toReversed())
  })

  test('a program that does not compile is refused before the upstream is called', async () => {
    const response = await call('/proxy/shop/unsent', { 'toon.jq': '(' }, { method: 'POST' })
    expect(response.status).toBe(400)
    expect(upstream.last?.url).not.toBe('/unsent')
  })

  test('a program that fails refuses a GET, and loses no answer to a POST', async () => {
    const query = { 'toon.jq': '.parts + 1' }
    expect((await call('/proxy/shop/', query)).status).toBe(422)
    expect(await (await call('/proxy/shop/', query, { method: 'POST' })).text()).toBe(json)
  })

  test('a rule runs its program, without a clock', async () => {
    expect(await (await call('/proxy/shop/totals')).json()).toEqual(totals)
    expect((await call('/proxy/shop/clock')).headers.get('x-toon-skipped')).toBe('jq-failed')
  })
})

describe('memory', () => {
  const path = '/v1/memory/shop/docs/stock'
  const put = (lenses) =>
    call(path, {}, { method: 'PUT', body: encode({ parts, _lenses: lenses }) })

  test('a lens runs its program, and a read runs its own on that', async () => {
    await put({ totals: { jq: `${TOTALS} | .[]` } })
    const response = await call(path, { lens: 'totals', jq: 'map(.count)', format: 'json' })
    expect(await response.json()).toEqual([40, 40])
    expect(response.headers.get('x-toon-notes')).toContain('2 outputs')
  })

  test('a lens may not read the time', async () => {
    const problem = await (await put({ recent: { jq: 'now' } })).json()
    expect(problem).toMatchObject({ code: 'unsound-lens', lens: 'recent' })
  })

  test('lenses share one limit on steps', async () => {
    const costly = { jq: '("x" * 1e6) as $long | last(range(300) | $long + "y" | utf8bytelength)' }
    const lenses = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`l${n}`, costly]))
    expect((await (await put(lenses)).json()).detail).toContain('together take more')
  })
})

test('an MCP tool takes a program', async () => {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', server.url)))
  onTestFinished(() => client.close())
  const { content } = await client.callTool({
    name: 'convert',
    arguments: { data: json, jq: TOTALS, format: 'json' },
  })
  expect(JSON.parse(content[0].text)).toEqual(totals)
})

test('a rule shapes a tool result', () => {
  const rules = [{ match: 'stock', jq: TOTALS, format: 'json' }]
  expect(resultOf('stock', json, { rules }).text).toContain(JSON.stringify(totals))
})

describe('the library', () => {
  test('encode and decode take a program', () => {
    expect(decode(encode({ parts }, { jq: TOTALS }), { jq: 'map(.count) | add' })).toBe(80)
  })

  test('a rule that does not compile is refused at once', () => {
    expect(() => toon({ rules: [{ match: '*', jq: '(' }] })).toThrow('syntax error')
  })
})

describe('the command', () => {
  test('has no limit on steps, and more memory', () => {
    const program = '("x" * 5e7) as $long | last(range(50) | $long + "y" | utf8bytelength)'
    expect(toonEdge(['encode', '--jq', program], { input: json }).stdout).toBe('50000001\n')
  })

  test('shows the program as it was written', () => {
    const { stderr } = toonEdge(['encode', '--jq', 'select(.path==1'], { input: json })
    expect(stderr).toContain('select(.path==1')
  })
})
