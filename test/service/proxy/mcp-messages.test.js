// Messages that today's SDKs do not send, through the proxy and the wrapper.
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { customers } from '../../../bench/data.mjs'
import { startMock } from '../../../scripts/mock-server.mjs'
import { startServer } from '../../../scripts/server.mjs'
import { countTokens } from '../../../src/engine/tokens/count'
import { folderWith, toonEdge } from '../../support/command'
import { handleIn, textOf } from '../../support/mcp'

/** A server whose tool `list` gives its arguments as its result. */
function answer(message) {
  const respond = ({ id, params }) =>
    params.name === 'list'
      ? { jsonrpc: '2.0', id, result: params.arguments }
      : { jsonrpc: '2.0', id, error: { code: -32602, message: 'No such tool.' } }
  return JSON.stringify(
    Array.isArray(message) ? message.filter(({ id }) => id).map(respond) : respond(message),
  )
}

const call = (id, name, input) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
})
const saying = (text) => ({ content: [{ type: 'text', text }] })
const rows = customers(200)
const listing = call(1, 'list', saying(JSON.stringify(rows)))

let mock
let server
beforeAll(async () => {
  mock = await startMock(({ url, bytes, headers }, response) => {
    const text = headers['content-encoding'] ? '{}' : answer(JSON.parse(bytes))
    const isStream = url === '/sse'
    response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' })
    response.end(isStream ? `data: ${text}\n\n` : text)
  })
  const shared = { url: mock.url, transform: 2, stash: 300, public: true }
  const UPSTREAMS = {
    live: { ...shared, kind: 'mcp', structured: 'drop', tools: ['list'] },
    mcp: { ...shared, kind: 'mcp', mode: 'shadow' },
    openai: { ...shared, kind: 'openai', mode: 'shadow' },
  }
  server = await startServer({ env: { UPSTREAMS } })
})
afterAll(async () => {
  mock.stop()
  await server.stop()
})

const post = (path, body, headers) =>
  fetch(`${server.url}/proxy/${path}`, { method: 'POST', body, headers })

const viaProxy = (form) => async (message) => {
  const response = await post(`live/${form}`, JSON.stringify(message))
  return JSON.parse((await response.text()).replace(/^data: /, ''))
}

function viaWrapper() {
  const script = `require('readline').createInterface(process.stdin)
    .on('line', (line) => console.log((${answer})(JSON.parse(line))))`
  const args = [
    'mcp',
    '--data',
    folderWith(),
    '--stash',
    '300',
    '--',
    process.execPath,
    '-e',
    script,
  ]
  return (message) => JSON.parse(toonEdge(args, { input: `${JSON.stringify(message)}\n` }).stdout)
}

test.each([
  ['the proxy, in JSON', () => viaProxy('json')],
  ['the proxy, in events', () => viaProxy('sse')],
  ['the wrapper', viaWrapper],
])('%s answers the queries in a batch, in their places', async (_way, connect) => {
  const send = connect()
  const handle = handleIn(textOf((await send(listing)).result))
  const query = (id, jq) => call(id, 'toon_query', { handle, jq })
  const responses = await send([query(2, 'length'), call(3, 'list', saying('hi')), query(4, '1+1')])
  expect(responses.map(({ id, result }) => [id, textOf(result)])).toEqual([
    [2, '200'],
    [3, 'hi'],
    [4, '2'],
  ])
})

test('a notification beside a query reaches the server, and a batch gets an array', async () => {
  const send = viaProxy('json')
  const batch = [call(1, 'toon_query', {}), { jsonrpc: '2.0', method: 'notifications/initialized' }]
  expect(await send(batch)).toMatchObject([{ id: 1, result: { isError: true } }])
  expect(JSON.parse(mock.last.bytes)).toEqual(batch)
  expect(await send([call(2, 'drop', {})])).toMatchObject([{ id: 2, error: { code: -32602 } }])
})

test('a saving is measured from the text or the structured content, never their sum', async () => {
  const prose = rows.map(({ id }) => `Customer ${id} is active.`).join('\n')
  const both = call(1, 'list', { ...saying(prose), structuredContent: { rows } })
  const { headers } = await post('live/json', JSON.stringify(both))
  expect(Number(headers.get('x-tokens-baseline'))).toBe(countTokens(JSON.stringify({ rows })))
})

test.each(['mcp/json', 'openai/v1/chat/completions'])(
  'under shadow, a compressed request to %s goes on as it came',
  async (path) => {
    const body = gzipSync(JSON.stringify(listing))
    const headers = { 'content-encoding': 'gzip', 'content-digest': 'sha-256=:AA==:' }
    await (await post(path, body, headers)).text()
    expect(mock.last.bytes.equals(body)).toBe(true)
    expect(mock.last.headers).toMatchObject(headers)
  },
)
