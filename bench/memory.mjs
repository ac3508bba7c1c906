import { readFileSync } from 'node:fs'
import { encode } from '@toon-format/toon'
import { Miniflare } from 'miniflare'
import { importSource } from '../scripts/bundle.mjs'
import { customers } from './data.mjs'
import { inTurn, percent, race, table, timeOnce, times } from './measure.mjs'

const CONCURRENT_APPENDS = 50
const R2_WRITE_INTERVAL_MS = 1000
/** R2's error code for too many writes to one key. */
const R2_RATE_LIMITED = 10058

export async function run({ ask }) {
  const put = (name, text) =>
    ask(`/v1/memory/bench/docs/${name}`, text, { method: 'PUT', expect: [200, 201] })
  const get = (query) => ask(`/v1/memory/bench/docs/${query}`, undefined, { method: 'GET' })

  await put('registry', readFileSync('examples/team/registry.toon'))
  const idsOf = async (query) =>
    JSON.parse((await get(`registry?${query}&format=json`)).bytes).map(({ id }) => id)
  const backupIds = await idsOf('lens=backup')
  const ways = {
    'The `backup` lens': 'lens=backup',
    'Keyword match on "backup"': 'path=services&where.purpose=like.*backup*',
    'Whole document': '',
  }
  const rows = []
  for (const [name, query] of Object.entries(ways)) {
    const ids = await idsOf(query || 'path=services')
    const found = ids.filter((id) => backupIds.includes(id)).length
    rows.push([
      name,
      ids.length,
      (await get(`registry?${query}`)).headers['x-tokens'],
      percent(found / ids.length),
      percent(found / backupIds.length),
    ])
  }
  table(
    'The five backup services among the 15 of the example registry',
    ['Way', 'Rows', 'Tokens', 'Precision', 'Recall'],
    rows,
  )

  const sizes = []
  for (const count of [190, 18_000]) {
    const text = encode({
      people: customers(count),
      _lenses: { few: { path: 'people', ids: [3, 50, 100, 150, 180] } },
    })
    sizes.push(`${Math.round(Buffer.byteLength(text) / 1000)} KB`)
    await put(`size${sizes.length}`, text)
  }
  const [small, large] = await race(
    [1, 2].map((size) => () => inTurn(Array(50).fill(), () => get(`size${size}?lens=few`))),
  )

  table(
    'Memory',
    ['What', 'Result'],
    [
      [`A repeated lens read on ${sizes[1]}, against one on ${sizes[0]}`, times(large / small)],
      [
        `${CONCURRENT_APPENDS} concurrent appends, on local R2 held to one write a second per key`,
        await appendUnderLimit(),
      ],
    ],
  )
}

async function appendUnderLimit() {
  const { Writer } = await importSource('service/memory/storage/writer')
  const local = new Miniflare({
    cf: false,
    modules: true,
    script: 'export default {}',
    r2Buckets: ['MEMORY'],
  })
  try {
    const real = await local.getR2Bucket('MEMORY')
    const writtenAt = new Map()
    const bucket = Object.fromEntries(
      ['head', 'delete', 'list'].map((method) => [method, (...args) => real[method](...args)]),
    )
    bucket.get = async (...args) => {
      const object = await real.get(...args)
      // Miniflare's object for Node uses its body up when it is only asked whether it has one.
      const has = (target, name) => (name === 'body' ? 'text' : name) in target
      return object && new Proxy(object, { has })
    }
    bucket.put = async (key, ...rest) => {
      if (Date.now() - (writtenAt.get(key) ?? 0) < R2_WRITE_INTERVAL_MS) {
        throw new Error(`(${R2_RATE_LIMITED})`)
      }
      writtenAt.set(key, Date.now())
      return real.put(key, ...rest)
    }
    const writer = new Writer(bucket, { space: 'bench', doc: 'log' })
    await writer.submit({ by: 'bench', change: { kind: 'put', text: 'log: []' } })
    const append = (_unused, value) =>
      writer.submit({
        by: 'bench',
        change: { kind: 'patch', json: JSON.stringify([{ op: 'add', path: '/log/-', value }]) },
      })
    const ms = await timeOnce(() => Promise.all(Array.from({ length: CONCURRENT_APPENDS }, append)))
    const stored = await real.get('bench/log.toon')
    const [entryCount] = /\d+/.exec(await stored.text())
    return `${entryCount} committed in ${(ms / 1000).toFixed(1)} s`
  } finally {
    await local.dispose()
  }
}
