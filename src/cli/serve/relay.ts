// Miniflare is made for one developer: it trusts its callers' `MF-*` and `CF-Connecting-IP`
// headers, and opens control endpoints on whatever address it is given. So it stays on 127.0.0.1,
// and this relay listens on any other address.

import { once } from 'node:events'
import {
  type ClientRequest,
  createServer,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from 'node:http'
import { type Duplex, pipeline } from 'node:stream'

const TRUSTED_HEADER = /^(mf-.*|cf-connecting-ip)$/
const CONTROL_PATH = '/cdn-cgi/'

/** Listens on the address, and passes requests to the runtime at `target`. */
export async function startRelay(target: URL, address: string, port: number): Promise<Server> {
  const relay = createServer((incoming, response) => relayRequest(target, incoming, response))
  relay.on('upgrade', (incoming, socket, head) => relayUpgrade(target, incoming, socket, head))
  await once(relay.listen(port, address), 'listening')
  return relay
}

function relayRequest(target: URL, incoming: IncomingMessage, response: ServerResponse): void {
  if (!isForWorker(target, incoming)) {
    response.writeHead(404).end()
    return
  }
  const outgoing = requestTo(target, incoming)
  outgoing.once('response', (answer) => {
    response.writeHead(answer.statusCode ?? 502, answer.rawHeaders).flushHeaders()
    pipeline(answer, response, () => {})
  })
  outgoing.on('error', () => {
    // Once an answer has begun, its pipeline ends or breaks the response.
    if (!response.headersSent) {
      response.writeHead(502, { connection: 'close' }).end()
    }
  })
  response.once('close', () => outgoing.destroy())
  incoming.pipe(outgoing)
}

/** The sockets are joined only after the runtime agrees, so that no request passes unfiltered. */
function relayUpgrade(target: URL, incoming: IncomingMessage, socket: Duplex, head: Buffer): void {
  socket.on('error', () => socket.destroy())
  if (!isForWorker(target, incoming)) {
    socket.end('HTTP/1.1 404 Not Found\r\nconnection: close\r\n\r\n')
    return
  }
  const outgoing = requestTo(target, incoming)
  outgoing.once('upgrade', (answer, runtime, runtimeHead) => {
    socket.write(responseHead(answer))
    socket.write(runtimeHead)
    runtime.write(head)
    pipeline(socket, runtime, socket, () => {})
  })
  outgoing.once('response', (answer) => {
    delete answer.headers['transfer-encoding']
    answer.headers.connection = 'close'
    socket.write(responseHead(answer))
    pipeline(answer, socket, () => socket.destroy())
  })
  outgoing.on('error', () => socket.destroy())
  outgoing.end()
}

function isForWorker(target: URL, { url = '' }: IncomingMessage): boolean {
  return url.startsWith('/') && !new URL(target.origin + url).pathname.startsWith(CONTROL_PATH)
}

function requestTo(target: URL, { method, url, headers, socket }: IncomingMessage): ClientRequest {
  const passed = Object.entries(headers).filter(([name]) => !TRUSTED_HEADER.test(name))
  return request(target, {
    method,
    path: url,
    headers: { ...Object.fromEntries(passed), 'cf-connecting-ip': socket.remoteAddress ?? '' },
    // A pooled connection that the runtime has just closed would lose a request.
    agent: false,
  })
}

function responseHead({ statusCode, statusMessage, headers }: IncomingMessage): string {
  const lines = Object.entries(headers).flatMap(([name, values]) =>
    [values].flat().map((value) => `${name}: ${value}\r\n`),
  )
  return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join('')}\r\n`
}
