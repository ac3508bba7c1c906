import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { encode } from '@toon-format/toon'
import { startMock } from '../scripts/mock-server.mjs'
import { customers, dice, tickets } from './data.mjs'
import { startInspected } from './inspected.mjs'
import { table } from './measure.mjs'

const CLIENTS = 64
const [WARM_MS, LOAD_MS] = [20_000, 60_000]
const ANY_STATUS = Array.from({ length: 400 }, (_, index) => 200 + index)

export async function run() {
  const { below, pick } = dice(7)
  const [json, toon] = [
    JSON.stringify(tickets(20)),
    encode({ log: customers(20), _lenses: { pro: { path: 'log', where: { plan: 'Pro' } } } }),
  ]
  const damage = (text) => {
    const at = below(text.length)
    return below(2)
      ? text
      : text.slice(0, at) +
          pick(['"', '\n', '[', ',', '\\', '\t', '{', '\0']) +
          text.slice(at + below(40))
  }
  const mock = await startMock((_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(damage(json)),
  )
  const worker = await startInspected({
    UPSTREAMS: { api: { url: mock.url }, llm: { url: mock.url, kind: 'openai' } },
  })
  const messages = JSON.stringify({ messages: [{ role: 'tool', content: json }] })
  const doc = () => `/v1/memory/soak/docs/d${below(8)}`
  const REQUESTS = [
    () => [
      `/v1/encode?${pick(['', 'pack=max', 'max_tokens=200', 'format=yaml', 'format=csv', 'outline=true', 'where.id=ge.1', 'nope=1'])}`,
      damage(json),
    ],
    () => [`/v1/encode?from=${pick(['csv', 'yaml', 'toml', 'jsonl', 'blocks'])}`, damage(toon)],
    () => [
      pick(['/v1/decode', '/v1/validate', '/v1/repair?level=assumed', '/v1/tokens', '/v1/compare']),
      damage(toon),
    ],
    () => [pick(['/v1/compress', '/proxy/llm/v1/chat/completions']), damage(messages)],
    () => ['/proxy/api/x?toon.pack=tables', undefined, 'GET'],
    () => [doc(), damage(toon), 'PUT'],
    () => [doc(), damage(`[{"op":"replace","path":"/log/0/seats","value":${below(99)}}]`), 'PATCH'],
    () => [`${doc()}?lens=pro`, undefined, 'GET'],
    () => [
      '/mcp',
      damage(
        JSON.stringify({
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name: 'convert', arguments: { data: json } },
        }),
      ),
    ],
  ]
  const counts = { '2xx': 0, '4xx': 0, '5xx': 0, broken: 0 }
  const load = (ms) => {
    const until = Date.now() + ms
    const client = async () => {
      while (Date.now() < until) {
        const [path, body, method] = pick(REQUESTS)()
        const headers =
          path === '/mcp'
            ? { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
            : {}
        counts[
          await worker.ask(path, body, { method, headers, expect: ANY_STATUS }).then(
            ({ status }) => `${String(status)[0]}xx`,
            () => 'broken',
          )
        ]++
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
      'Load and start-up',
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
        ['Start-up, by `wrangler check startup`', `${startUpMs()} ms of 1,000`],
      ],
    )
  } finally {
    await worker.stop()
    mock.stop()
  }
}

function startUpMs() {
  const file = '.cache/startup.cpuprofile'
  execFileSync(process.execPath, ['scripts/wrangler.mjs', 'check', 'startup', '--outfile', file], {
    stdio: 'ignore',
  })
  const { startTime, endTime } = JSON.parse(readFileSync(file, 'utf8'))
  return Math.round((endTime - startTime) / 1000)
}
