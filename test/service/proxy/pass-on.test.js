// A broken transfer must never look whole, and a stream must not be held back.
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { connect } from 'node:net'
import { gzipSync } from 'node:zlib'
import Anthropic from '@anthropic-ai/sdk'
import { GoogleGenAI } from '@google/genai'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import OpenAI from 'openai'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { tickets } from '../../../bench/data.mjs'
import { startServer } from '../../../scripts/server.mjs'

const JSON_TYPE = { 'content-type': 'application/json' }
const BREAK_AFTER_MS = 50

let upstream
let server
let answer
beforeAll(async () => {
  upstream = createServer((...exchange) => answer(...exchange))
  await once(upstream.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${upstream.address().port}`
  const names = ['api', 'openai', 'anthropic', 'gemini', 'mcp']
  server = await startServer({ args: names.flatMap((name) => ['--upstream', `${name}=${url}`]) })
})
afterAll(async () => {
  upstream.closeAllConnections()
  upstream.close()
  await server.stop()
})

function breakAfter(response, headers, start) {
  response.writeHead(200, headers).write(start)
  setTimeout(() => response.destroy(), BREAK_AFTER_MS)
}

describe('an event stream that breaks', () => {
  const EVENTS = { 'content-type': 'text/event-stream' }
  const options = (name) => ({ apiKey: 'a', baseURL: `${server.url}/proxy/${name}`, maxRetries: 0 })
  const google = () =>
    new GoogleGenAI({ apiKey: 'a', httpOptions: { baseUrl: options('gemini').baseURL } })
  const ask = { model: 'm', stream: true }

  test.each([
    [
      'OpenAI chat',
      'data: {"choices":[]}',
      () => new OpenAI(options('openai')).chat.completions.create({ ...ask, messages: [] }),
    ],
    [
      'OpenAI Responses',
      'data: {"type":"response.created"}',
      () => new OpenAI(options('openai')).responses.create({ ...ask, input: '' }),
    ],
    [
      'Anthropic',
      'event: message_start\ndata: {"type":"message_start"}',
      () =>
        new Anthropic(options('anthropic')).messages.create({
          ...ask,
          max_tokens: 9,
          messages: [],
        }),
    ],
    [
      'Gemini',
      'data: {"candidates":[]}',
      () => google().models.generateContentStream({ model: 'm', contents: 'a' }),
    ],
  ])('makes the %s SDK raise, after the events that were whole', async (_name, event, send) => {
    answer = (_request, response) => breakAfter(response, EVENTS, `${event}\n\ndata: {"half`)
    const events = (await send())[Symbol.asyncIterator]()
    expect((await events.next()).done).toBe(false)
    await expect(events.next()).rejects.toThrow('broke off before its end')
  })

  test("ends in the error event of Gemini's Interactions", async () => {
    answer = (_request, response) => breakAfter(response, EVENTS, 'data: {"half')
    const stream = await google().interactions.create({ ...ask, input: 'a' })
    expect((await stream[Symbol.asyncIterator]().next()).value.event_type).toBe('error')
  })

  test("fails an MCP client's request at once", async () => {
    answer = (_request, response) => breakAfter(response, EVENTS, 'data: {"half')
    const client = new Client(
      { name: 'test', version: '1' },
      { versionNegotiation: { mode: 'legacy' } },
    )
    const transport = new StreamableHTTPClientTransport(new URL(`${server.url}/proxy/mcp`))
    await expect(client.connect(transport)).rejects.toThrow('broke off before its end')
  })
})

describe('JSON that stops short of its Content-Length', () => {
  const json = Buffer.from(JSON.stringify(tickets(200)))
  const cases = ['api/a', 'openai/v1/models'].flatMap((path) =>
    ['identity', 'gzip'].flatMap((sent) =>
      ['identity', 'gzip', 'br, gzip'].map((accepted) => ({ path, sent, accepted })),
    ),
  )

  async function outcomeOf(path, accepted) {
    const call = request(`${server.url}/proxy/${path}`, {
      headers: { 'accept-encoding': accepted },
    })
    const [response] = await once(call.end(), 'response')
    return response.toArray().then(
      () => response.statusCode,
      () => 'broken',
    )
  }

  test.each(cases)('is no 200 on $path, sent as $sent to a client of $accepted', async (given) => {
    const body = given.sent === 'gzip' ? gzipSync(json) : json
    const coding = given.sent === 'gzip' && { 'content-encoding': 'gzip' }
    const headers = { ...JSON_TYPE, ...coding, 'content-length': body.length }
    answer = (_request, response) =>
      breakAfter(response, headers, body.subarray(0, body.length >> 1))
    expect(['broken', 502]).toContain(await outcomeOf(given.path, given.accepted))
  })
})

test.each(['application/json', 'text/plain'])(
  'streamed %s reaches a client that accepts gzip at once',
  async (type) => {
    let open
    answer = (_request, response) => {
      open = response
      response.writeHead(200, { 'content-type': type }).write('[1,')
    }
    const reader = (await fetch(`${server.url}/proxy/api/a`)).body.getReader()
    const { value } = await reader.read()
    open.end('2]')
    expect(Buffer.from(value).toString()).toBe('[1,')
  },
)

test.each(['resetAndDestroy', 'destroy'])(
  'a chunked upload ended by %s is not complete for the upstream',
  async (hangUp) => {
    const socket = connect(new URL(server.url).port, '127.0.0.1')
    const isComplete = new Promise((resolve) => {
      answer = (upload) => {
        upload.once('data', () => socket[hangUp]())
        upload.on('error', () => {}).once('close', () => resolve(upload.complete))
      }
    })
    socket.write(
      'POST /proxy/api/a HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n',
    )
    expect(await isComplete).toBe(false)
  },
)

test('a chunked upload that ends properly arrives whole', async () => {
  answer = async (upload, response) => response.end(Buffer.concat(await upload.toArray()))
  const upload = request(`${server.url}/proxy/api/a`, { method: 'POST' })
  upload.write('one ')
  const [response] = await once(upload.end('two'), 'response')
  expect(`${Buffer.concat(await response.toArray())}`).toBe('one two')
})
