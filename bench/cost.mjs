// Requests that can stall a server: each at a tenth of its size and at full size, and on the
// release.
import { encode } from '@toon-format/toon'
import { startServer } from '../scripts/server.mjs'
import { customers } from './data.mjs'
import { clientOf, table, times } from './measure.mjs'
import { buildRelease } from './release.mjs'

const ROUNDS = 3
const MAX_GROWTH = 15
const MIN_SPEEDUP = 5
const JSON_BODY = { headers: { 'content-type': 'application/json' } }

const listOf = (length, item) => Array.from({ length }, (_, index) => item(index))
const put = (ask, path, text) => ask(path, text, { method: 'PUT', expect: [200, 201] })

/**
 * `prepare` is not timed. It gives the `request` to time, and `readBack` if the answer to compare
 * is not that request's. `scale` is 1 or 0.1. Each round has its own `space` and `seed`, so that no
 * cache holds its answer.
 */
const CASES = {
  patch: {
    title: '1,000 PATCH operations by `id=` on 20,000 rows',
    async prepare({ ask, scale, space, seed }) {
      const doc = `${space}/docs/people`
      await put(ask, doc, encode({ people: customers(20_000 * scale, seed) }))
      const patch = JSON.stringify(
        listOf(1000 * scale, (index) => ({
          op: 'replace',
          path: `/people/id=${20 * index + 1}/seats`,
          value: 1000 + index,
        })),
      )
      return {
        request: () => ask(doc, patch, { method: 'PATCH' }),
        readBack: () => ask(doc, undefined, { method: 'GET' }),
      }
    },
  },
  natures: {
    title: 'A PUT whose `_natures` names 2,000 missing sections',
    prepare({ ask, scale, space, seed }) {
      const doc = `${space}/docs/sections`
      const keyed = (name, value) =>
        Object.fromEntries(listOf(2000 * scale, (index) => [`${name}${index}`, value]))
      const text = encode({ ...keyed('section', seed), _natures: keyed('absent', 'registry') })
      return {
        request: () => put(ask, doc, text),
        readBack: () => ask(doc, undefined, { method: 'GET' }),
      }
    },
  },
  context: {
    title: 'A context of 50 references in 1.2 MB, with a budget and `pack=max`',
    async prepare({ ask, scale, space, seed }) {
      const load = listOf(50, (index) => `part${index}`)
      for (const [index, name] of load.entries()) {
        const people = customers(450 * scale, seed * load.length + index)
        await put(ask, `${space}/docs/${name}`, encode({ people }))
      }
      const body = JSON.stringify({ load, max_tokens: 200_000 * scale })
      return { request: () => ask(`${space}/context?pack=max`, body, JSON_BODY) }
    },
  },
  compare: {
    title: 'Compare 370 KB, with a budget of 50,000 tokens',
    prepare({ ask, scale, seed }) {
      const body = JSON.stringify(customers(3550 * scale, seed))
      return { request: () => ask(`/v1/compare?max_tokens=${50_000 * scale}`, body, JSON_BODY) }
    },
  },
  fields: {
    title: '200 `fields` of 640 KB of rows, which lack most of them',
    prepare({ ask, scale, seed }) {
      const names = listOf(200, (index) => `f${index}`)
      const rows = listOf(33_000 * scale, (index) => ({ f0: seed + index, f1: index % 10 }))
      const body = JSON.stringify(rows)
      return { request: () => ask(`/v1/encode?fields=${names}`, body, JSON_BODY) }
    },
  },
}

export async function run({ cases = Object.keys(CASES) }) {
  if (cases.some((name) => !Object.hasOwn(CASES, name))) {
    throw new Error(`--cases takes ${Object.keys(CASES).join(', ')}`)
  }
  const release = buildRelease()
  // Both servers are new, so that neither has been warmed by another suite.
  const servers = []
  try {
    servers.push(await startServer())
    servers.push(await release.startServer())
    const [ours, released] = servers.map(unpooledClientOf)
    const rows = []
    for (const name of cases) {
      rows.push(await measure(name, ours, released))
    }
    const header = [
      'Case',
      'A tenth',
      'Full size',
      `Growth (at most ${MAX_GROWTH}x)`,
      release.commit,
      `Speed-up (at least ${MIN_SPEEDUP}x)`,
      'Answers',
    ]
    table('Costly requests', header, rows)
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
  }
}

/** A server drops an idle connection while the other one works, so none is used twice. */
function unpooledClientOf(server) {
  const ask = clientOf(server)
  return (path, body, options) => ask(path, body, { ...options, agent: false })
}

async function measure(name, ours, released) {
  const rounds = []
  for (let seed = 1; seed <= ROUNDS; seed++) {
    rounds.push([
      await attempt(name, ours, 0.1, seed),
      await attempt(name, ours, 1, seed),
      await attempt(name, released, 1, seed),
    ])
  }
  const [tenth, full, before] = [0, 1, 2].map((column) =>
    Math.min(...rounds.map((round) => round[column].ms)),
  )
  const isSame = rounds.every(([, now, then]) => now.answer.equals(then.answer))
  const milliseconds = (ms) => `${Math.round(ms)} ms`
  const judged = (ratio, isMet) => times(ratio) + (isMet ? '' : ', missed')
  return [
    CASES[name].title,
    milliseconds(tenth),
    milliseconds(full),
    judged(full / tenth, full / tenth <= MAX_GROWTH),
    milliseconds(before),
    judged(before / full, before / full >= MIN_SPEEDUP),
    isSame ? 'same' : 'different',
  ]
}

async function attempt(name, ask, scale, seed) {
  const space = `/v1/memory/${name}-${100 * scale}-${seed}`
  const { request, readBack } = await CASES[name].prepare({ ask, scale, space, seed })
  const start = performance.now()
  const response = await request()
  const ms = performance.now() - start
  return { ms, answer: (readBack ? await readBack() : response).bytes }
}
