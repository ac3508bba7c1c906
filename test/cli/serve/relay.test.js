import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { startRelay } from '../../../src/cli/serve/relay'

const runtime = createServer((request, response) => {
  response.setHeader('x-seen', JSON.stringify(request.headers))
  request.pipe(response)
})
new WebSocketServer({ server: runtime }).on('connection', (socket) =>
  socket.on('message', (message) => socket.send(message)),
)
let relay
let host
beforeAll(async () => {
  await once(runtime.listen(0, '127.0.0.1'), 'listening')
  relay = await startRelay(new URL(`http://127.0.0.1:${runtime.address().port}`), '127.0.0.1', 0)
  host = `127.0.0.1:${relay.address().port}`
})
afterAll(() => {
  relay.close()
  runtime.close()
})

test('a request passes without the headers that the runtime would trust', async () => {
  const headers = { 'MF-Original-URL': 'x', 'CF-Connecting-IP': '127.9.9.9', 'X-Own': 'kept' }
  const response = await fetch(`http://${host}/a`, { method: 'POST', body: 'text', headers })
  const seen = JSON.parse(response.headers.get('x-seen'))
  expect(seen).toMatchObject({ host, 'x-own': 'kept', 'cf-connecting-ip': '127.0.0.1' })
  expect(seen).not.toHaveProperty('mf-original-url')
  expect(await response.text()).toBe('text')
})

test("the runtime's own paths are closed", async () => {
  expect((await fetch(`http://${host}/cdn-cgi/anything`)).status).toBe(404)
})

test('a WebSocket passes', async () => {
  const socket = new WebSocket(`ws://${host}/`)
  await once(socket, 'open')
  socket.send('hello')
  const [message] = await once(socket, 'message')
  socket.close()
  expect(String(message)).toBe('hello')
})
