import { Readable } from 'node:stream'
import { startMock } from '../scripts/mock-server.mjs'
import { startInspected } from './inspected.mjs'
import { inTurn, race, table, times } from './measure.mjs'

const CLIENTS = 64
const LOAD_MS = 20_000

export async function run({ timed, warm }) {
  const files = [...timed, ...warm]
  const megabyte = Buffer.alloc(1e6, '1')
  const mock = await startMock(({ url }, response) => {
    const [, kind, id] = url.split('/')
    response.writeHead(200, { 'content-type': 'application/json' })
    if (kind === 'huge') {
      Readable.from(Array(100).fill(megabyte)).pipe(response)
    } else {
      response.end(kind === 'file' ? files[id] : JSON.stringify([{ id, n: 1 }]))
    }
  })
  const worker = await startInspected({ UPSTREAMS: { api: { url: mock.url } } })
  const get = (path, accept) =>
    worker.ask(`/proxy/api/${path}`, undefined, { method: 'GET', headers: { accept } })
  try {
    const calls = [
      (id) => get(`file/${id}`, 'application/toon'),
      (id) => worker.ask('/v1/encode', files[id]),
      (id) => get(`file/${id}`, '*/*'),
    ]
    const ids = [...files.keys()]
    const timedIds = ids.slice(0, timed.length)
    const warmIds = ids.slice(timed.length)
    const contenders = (fileIds) => calls.map((call) => () => inTurn(fileIds, call))
    await race(contenders(warmIds), 3)
    const [transcoded, encoded, passed] = await race(contenders(timedIds))

    const before = await worker.heap()
    const { bytes } = await get('huge', 'application/toon')
    const withGarbage = await worker.heap({ collect: false })
    const after = await worker.heap()

    let answers = 0
    let faults = 0
    const until = Date.now() + LOAD_MS
    const client = async (_unused, index) => {
      while (Date.now() < until) {
        const id = `c${index}x${answers++}`
        const answer = await get(`echo/${id}`, 'application/toon').catch(() => undefined)
        if (`${answer?.bytes}` !== `[1]{id,n}:\n  ${id},1`) {
          faults++
        }
      }
    }
    await Promise.all(Array.from({ length: CLIENTS }, client))

    table(
      'The proxy, in workerd',
      ['What', 'Result'],
      [
        [
          'A transcoded answer, against encode plus a bare pass-through',
          times(transcoded / (encoded + passed)),
        ],
        [
          `Heap growth over a ${bytes.length / 1e6} MB pass-through`,
          `${(after - before).toFixed(1)} MB; ${(withGarbage - before).toFixed(1)} MB before garbage is collected`,
        ],
        [
          `${CLIENTS} clients for ${LOAD_MS / 1000} s`,
          `${answers} answers, ${faults} failed or mixed up`,
        ],
      ],
    )
  } finally {
    await worker.stop()
    mock.stop()
  }
}
