import { encode } from '@toon-format/toon'
import { startMock } from '../scripts/mock-server.mjs'
import { customers, seededRandom, tickets } from './data.mjs'
import { startInspected } from './inspected.mjs'
import { ANY_STATUS, table } from './measure.mjs'

const CLIENTS = 64
const WARM_MS = 20_000
const LOAD_MS = 60_000
const MCP_HEADERS = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
}
const ENCODE_QUERIES = [
  '',
  'pack=max',
  'max_tokens=200',
  'format=yaml',
  'format=csv',
  'outline=true',
  'where.id=ge.1',
  'nope=1',
]
const STRAY_CHARACTERS = ['"', '\n', '[', ',', '\\', '\t', '{', '\0']
const MAX_DELETED_CHARS = 40

export async function run() {
  const { below, pick } = seededRandom(7)
  const json = JSON.stringify(tickets(20))
  const toon = encode({
    log: customers(20),
    _lenses: { pro: { path: 'log', where: { plan: 'Pro' } } },
  })
  /** Half the time, replaces a short stretch of the text with a stray character. */
  const damage = (text) => {
    const at = below(text.length)
    if (below(2)) {
      return text
    }
    return text.slice(0, at) + pick(STRAY_CHARACTERS) + text.slice(at + below(MAX_DELETED_CHARS))
  }
  const mock = await startMock((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(damage(json)),
  )
  const worker = await startInspected({
    UPSTREAMS: { api: { url: mock.url }, llm: { url: mock.url, kind: 'openai' } },
  })
  const messages = JSON.stringify({ messages: [{ role: 'tool', content: json }] })
  const doc = () => `/v1/memory/soak/docs/d${below(8)}`
  const toolCall = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'convert', arguments: { data: json } },
  })
  const REQUESTS = [
    () => ({ path: `/v1/encode?${pick(ENCODE_QUERIES)}`, body: damage(json) }),
    () => ({
      path: `/v1/encode?from=${pick(['csv', 'yaml', 'toml', 'jsonl', 'blocks'])}`,
      body: damage(toon),
    }),
    () => ({
      path: pick([
        '/v1/decode',
        '/v1/validate',
        '/v1/repair?level=assumed',
        '/v1/tokens',
        '/v1/compare',
      ]),
      body: damage(toon),
    }),
    () => ({
      path: pick(['/v1/compress', '/proxy/llm/v1/chat/completions']),
      body: damage(messages),
    }),
    () => ({ method: 'GET', path: '/proxy/api/x?toon.pack=tables' }),
    () => ({ method: 'PUT', path: doc(), body: damage(toon) }),
    () => ({
      method: 'PATCH',
      path: doc(),
      body: damage(`[{"op":"replace","path":"/log/0/seats","value":${below(99)}}]`),
    }),
    () => ({ method: 'GET', path: `${doc()}?lens=pro` }),
    () => ({ path: '/mcp', body: damage(toolCall), headers: MCP_HEADERS }),
  ]
  const counts = { '2xx': 0, '4xx': 0, '5xx': 0, broken: 0 }
  const load = (ms) => {
    const until = Date.now() + ms
    const client = async () => {
      while (Date.now() < until) {
        const { path, body, method, headers } = pick(REQUESTS)()
        const outcome = await worker.ask(path, body, { method, headers, expect: ANY_STATUS }).then(
          ({ status }) => `${String(status)[0]}xx`,
          () => 'broken',
        )
        counts[outcome]++
      }
    }
    return Promise.all(Array.from({ length: CLIENTS }, client))
  }
  try {
    await load(WARM_MS)
    const before = await worker.heap()
    await load(LOAD_MS)
    const after = await worker.heap()
    table(
      'Load',
      ['What', 'Result'],
      [
        [
          `Mixed load with bad input, ${CLIENTS} clients, ${(WARM_MS + LOAD_MS) / 1000} s`,
          Object.entries(counts)
            .map(([kind, count]) => `${count} ${kind}`)
            .join(', '),
        ],
        [
          `Heap after ${WARM_MS / 1000} s, and ${LOAD_MS / 1000} s later`,
          `${before.toFixed(1)} MB, ${after.toFixed(1)} MB`,
        ],
      ],
    )
  } finally {
    await worker.stop()
    mock.stop()
  }
}
