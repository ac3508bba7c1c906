import { once } from 'node:events'
import { request } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startMock } from '../../scripts/mock-server.mjs'
import { startServer } from '../../scripts/server.mjs'
import { raw } from '../support/raw-request'

const MIB = 2 ** 20
const large = JSON.stringify(['a b '.repeat(0.75 * MIB)])
/** Longer than a conversion takes, and well short of the wait that ends in a 503. */
const TURN_MS = 1500
const CHUNKED = { 'transfer-encoding': 'chunked' }

let mock
let server
beforeAll(async () => {
  mock = await startMock((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json', ...CHUNKED }).end(large),
  )
  server = await startServer({ args: ['--upstream', `api=${mock.url}`] })
})
afterAll(() => Promise.all([server.stop(), mock.stop()]))

const encode = (body, headers) =>
  raw(server.url, '/v1/encode?tokens=false', { method: 'POST', body, headers })
const proxied = () => raw(server.url, '/proxy/api/?toon.format=toon&toon.tokens=false')

/** Takes most of the memory with an unfinished upload. Returns a function that finishes it. */
async function startStalledUpload() {
  const upload = request(`${server.url}/v1/tokens`, {
    method: 'POST',
    headers: { 'content-length': 4 * MIB },
  })
  // More than the socket's buffers hold, so the Worker has begun to read once it is written.
  await new Promise((written) => upload.write('a '.repeat(2 * MIB - 1), written))
  await raw(server.url, '/health')
  return async () => {
    const [response] = await once(upload.end('a '), 'response')
    return response.resume()
  }
}

test.each([
  ['a large body of declared length', () => encode(large)],
  ['a large body of undeclared length', () => encode(large, CHUNKED)],
  ['a large upstream response', proxied],
])('%s waits its turn behind another, and is then converted', async (_name, send) => {
  const finishUpload = await startStalledUpload()
  const waiting = send()
  const first = await Promise.race([waiting.then(() => 'response'), sleep(TURN_MS, 'timer')])
  await finishUpload()
  const { text } = await waiting

  expect(first).toBe('timer')
  expect(text.slice(0, 4)).toBe('[1]:')
})

test('large bodies that arrive together are all converted', async () => {
  const responses = await Promise.all(
    [1, 2, 3].flatMap(() => [encode(large), encode(large, CHUNKED), proxied()]),
  )
  expect(responses.map(({ text }) => text.slice(0, 4))).toEqual(Array(9).fill('[1]:'))
})

test('while memory stays full, only large requests are refused, and no response is lost', async () => {
  const finishUpload = await startStalledUpload()
  const [small, declared, undeclared, fromUpstream] = await Promise.all([
    encode('[1]', CHUNKED),
    encode(large),
    encode(large, CHUNKED),
    proxied(),
  ])
  const uploaded = await finishUpload()

  expect(small.text).toBe('[1]: 1')
  for (const refused of [declared, undeclared]) {
    expect(refused.status).toBe(503)
    expect(refused.headers['retry-after']).toBe('1')
    expect(JSON.parse(refused.text).code).toBe('busy')
  }
  expect(fromUpstream.headers['x-toon-skipped']).toBe('busy')
  // Compared here, so that a failure does not print megabytes.
  expect(fromUpstream.text === large).toBe(true)
  expect(uploaded.statusCode).toBe(200)
  expect((await encode(large)).status).toBe(200)
})
