import { once } from 'node:events'
import { request } from 'node:http'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startMock } from '../../scripts/mock-server.mjs'
import { startServer } from '../../scripts/server.mjs'
import { raw } from '../node/http'

const MIB = 2 ** 20
const large = JSON.stringify(['a b '.repeat(0.75 * MIB)])
const CHUNKED = { 'transfer-encoding': 'chunked' }

let [mock, server] = []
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

test('large bodies that arrive together take turns, whether or not they declare a length', async () => {
  const answers = await Promise.all(
    [1, 2, 3].flatMap(() => [encode(large), encode(large, CHUNKED), proxied()]),
  )
  expect(answers.map(({ status, text }) => `${status} ${text.slice(0, 4)}`)).toEqual(
    Array(9).fill('200 [1]:'),
  )
})

test('while the memory is held, small bodies go on, large ones get a 503, and no answer is lost', async () => {
  const stalled = request(`${server.url}/v1/tokens`, {
    method: 'POST',
    headers: { 'content-length': 4 * MIB },
  })
  // More than the socket's buffers hold, so the Worker has begun to read once it is written.
  await new Promise((written) => stalled.write('a '.repeat(2 * MIB - 1), written))
  await raw(server.url, '/health')

  const [small, declared, undeclared, answer] = await Promise.all([
    encode('[1]', CHUNKED),
    encode(large),
    encode(large, CHUNKED),
    proxied(),
  ])
  expect(small.text).toBe('[1]: 1')
  for (const { status, headers, text } of [declared, undeclared]) {
    expect([status, headers['retry-after'], JSON.parse(text).code]).toEqual([503, '1', 'busy'])
  }
  expect([answer.headers['x-toon-skipped'], answer.text === large]).toEqual(['busy', true])

  const [finished] = await once(stalled.end('a '), 'response')
  expect([finished.resume().statusCode, (await encode(large)).status]).toEqual([200, 200])
})
