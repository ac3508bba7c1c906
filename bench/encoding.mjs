import { build } from 'esbuild'
import { Miniflare } from 'miniflare'
import { inTurn, race, send, table, times } from './measure.mjs'

const PEERS = {
  'js-tiktoken': 'parse + encode + js-tiktoken',
  'gpt-tokenizer': 'parse + encode + gpt-tokenizer',
  floor: 'JSON parse + stringify (the floor)',
}

export async function run({ ask, timed, warm }) {
  const scriptPath = '.cache/peer-worker.mjs'
  await build({ entryPoints: ['bench/peer-worker.mjs'], bundle: true, format: 'esm', outfile: scriptPath })
  const peer = new Miniflare({
    cf: false,
    compatibilityDate: '2026-04-01',
    modules: [{ type: 'ESModule', path: scriptPath }],
  })
  try {
    const url = await peer.ready
    const calls = [
      (body) => ask('/v1/encode', body),
      ...Object.keys(PEERS).map((name) => (body) => send(url + name, { body })),
    ]
    const over = (texts) => calls.map((call) => () => inTurn(texts, call))
    await race(over(warm), 5)
    const first = await race(over(timed), 1)
    const best = await race(over(timed), 12)
    const cell = (ms, index) => `${ms[index].toFixed(0)} ms (${times(ms[index] / ms[0])})`
    table(
      'Encoding every file over HTTP, in workerd (in brackets: its time over ours)',
      ['Worker', 'First pass', 'Best of 12 more'],
      ['/v1/encode with headers', ...Object.values(PEERS)].map((name, index) => [
        name,
        cell(first, index),
        cell(best, index),
      ]),
    )
  } finally {
    await peer.dispose()
  }
}
