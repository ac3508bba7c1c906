// Many large requests at once, each case in a fresh workerd whose heap is capped.
import { request } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { encode } from '@toon-format/toon'
import { startMock } from '../scripts/mock-server.mjs'
import { cappedMiniflare, HEAP_CAP_MB } from './capped-miniflare.mjs'
import { customers } from './data.mjs'
import { startInspected } from './inspected.mjs'
import { ANY_STATUS, inTurn, table } from './measure.mjs'

const MIB = 2 ** 20
const THINKING_MS = 12_000
const CHAT = '/proxy/llm/v1/chat/completions'

/** About 3.5 MB, and nearly as many values as a document may have. */
const document = encode({
  rows: customers(45_000).map((row) => ({ ...row, note: `checked in week ${row.id % 52} of 52` })),
})
const prompt = (bytes) => JSON.stringify({ messages: [], image: 'A'.repeat(bytes) })
const documentPaths = (count) => Array.from({ length: count }, (_, n) => `/v1/memory/a/docs/d${n}`)

/** Each gives the statuses of the requests that must succeed. */
const CASES = {
  '8 gzipped PUTs of 3.5 MB at once': ({ ask }) => {
    const body = gzipSync(document)
    return Promise.all(documentPaths(8).map((path) => ask(path, body, 'PUT')))
  },
  '16 small PATCHes, then 16 reads, of 16 such documents at once': async ({ ask }) => {
    const paths = documentPaths(16)
    await inTurn(paths, (path) => ask(path, document, 'PUT'))
    const patch = '[{"op":"replace","path":"/rows/7/seats","value":-1}]'
    const patched = await Promise.all(paths.map((path) => ask(path, patch, 'PATCH')))
    const read = paths.map((path) => ask(`${path}?path=rows&limit=5`, undefined, 'GET'))
    return [...patched, ...(await Promise.all(read))]
  },
  'A 3.5 MB request beside 12 stalled uploads of 3 MiB': async ({ ask, stall }) => {
    await Promise.all(Array.from({ length: 12 }, () => stall('/v1/encode', 3 * MIB)))
    return [await ask('/v1/decode', document)]
  },
  'A 3.5 MB request after a reset upload and an aborted LLM call': async ({ ask, stall }) => {
    const upload = await stall('/v1/compress', 20 * MIB)
    upload.socket.resetAndDestroy()
    const call = await stall(CHAT, 20 * MIB)
    call.end(' ')
    await sleep(500)
    call.socket.resetAndDestroy()
    return [await ask('/v1/decode', document)]
  },
  '64 slow LLM calls of 1 MB beside 4 stalled uploads': async ({ ask, stall }) => {
    await Promise.all(Array.from({ length: 4 }, () => stall('/v1/encode', 3 * MIB)))
    const body = prompt(1e6)
    return Promise.all(Array.from({ length: 64 }, () => ask(CHAT, body)))
  },
}

export async function run() {
  const Miniflare = cappedMiniflare()
  const mock = await startMock((_request, response) =>
    setTimeout(() => response.end('{}'), THINKING_MS).unref(),
  )
  const UPSTREAMS = { llm: { url: mock.url, kind: 'openai', public: true } }
  const rows = []
  for (const [name, work] of Object.entries(CASES)) {
    const worker = await startInspected({ UPSTREAMS }, Miniflare)
    // workerd closes an idle connection after 5 s, which would look like its death.
    const headers = { connection: 'close' }
    const ask = (path, body, method) =>
      worker.ask(path, body, { method, headers, expect: ANY_STATUS }).then(
        ({ status }) => status,
        () => 'OUT OF MEMORY',
      )
    const statuses = await work({ ask, stall: (path, bytes) => stall(worker.origin + path, bytes) })
    await worker.stop()
    const counts = [...new Set(statuses)].map(
      (status) => `${statuses.filter((other) => other === status).length} × ${status}`,
    )
    rows.push([name, counts.join(', ')])
  }
  mock.stop()
  table(
    `Many large requests, with the heap capped at ${HEAP_CAP_MB} MB`,
    ['Case', 'Statuses'],
    rows,
  )
}

/** Sends all but the last byte of a body, without a key. */
async function stall(url, bytes) {
  const body = prompt(bytes - 100)
  const upload = request(url, { method: 'POST', headers: { 'content-length': body.length + 1 } })
  upload.on('error', () => {}).on('response', (response) => response.resume())
  // A server with no room does not read, so the write may not finish.
  await Promise.race([new Promise((written) => upload.write(body, written)), sleep(500)])
  return upload
}
