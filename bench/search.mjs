import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from '@toon-format/toon'
import { Miniflare } from 'miniflare'
import { importSource } from '../scripts/bundle.mjs'
import { root } from '../scripts/project.mjs'
import { clientOf, inTurn, median, table, timeOnce, times } from './measure.mjs'
import { documents } from './search-documents.mjs'

const QUESTIONS_FILE = join(root, 'bench/search-questions.json')
const TOP_HITS = 5
const SIZES = [200, 2000]
const TIMED_WRITES = 100
const SEARCH_ROUNDS = 15
const TIMED_QUESTIONS = [
  'How long do we keep the backups of Postgres?',
  'Why were the labels blank?',
  'Which carrier needs a customs invoice?',
  'What is the address of db2?',
]
/** Local workerd may drop a connection just after a request that kept it busy for seconds. */
const NO_REUSE = { agent: false }
const KEY = `tek_${'bench'.repeat(8)}`
/** Puts files into the bucket, several times as fast as Miniflare's own handle on it does. */
const COPIER = `export default {
  async fetch(request, { MEMORY }) {
    for (const [key, text] of await request.json()) await MEMORY.put(key, text)
    return new Response()
  },
}`

const search = async (ask, space, question, options) => {
  const path = `/v1/memory/${space}/search?limit=${TOP_HITS}&q=${encodeURIComponent(question)}`
  return JSON.parse((await ask(path, undefined, { method: 'GET', ...options })).bytes)
}
const put = (ask, path, body) =>
  ask(`/v1/memory/${path}`, body, { method: 'PUT', expect: [200, 201] })

export async function run({ ask }) {
  const rows = [...(await speed()), ...(existsSync(QUESTIONS_FILE) ? await accuracy(ask) : [])]
  table('Search', ['What', 'Result'], rows)
}

/** Each question is `{question, doc, holds}`. Only the right row of `doc` has the text `holds`. */
async function accuracy(ask) {
  await inTurn(Object.entries(documents), ([doc, content]) =>
    typeof content === 'string'
      ? put(ask, `questions/docs/${doc}?from=text`, content)
      : put(ask, `questions/docs/${doc}`, encode(content)),
  )
  const questions = JSON.parse(readFileSync(QUESTIONS_FILE, 'utf8'))
  const ranks = []
  for (const { question, doc, holds } of questions) {
    const refs = (await search(ask, 'questions', question)).hits.map(({ ref }) => ref)
    const body = JSON.stringify({ load: [...refs, doc] })
    const loaded = JSON.parse((await ask('/v1/memory/questions/context?format=json', body)).bytes)
    const hasAnswer = (ref) =>
      JSON.stringify(loaded[ref]).includes(JSON.stringify(holds).slice(1, -1))
    if (!hasAnswer(doc)) {
      throw new Error(`${doc} does not hold "${holds}"`)
    }
    ranks.push(refs.findIndex((ref) => ref.split('#')[0] === doc && hasAnswer(ref)))
  }
  const share = (isCounted) => `${ranks.filter(isCounted).length} of ${questions.length}`
  return [
    [`The right row is in the first ${TOP_HITS} (model-labelled)`, share((rank) => rank >= 0)],
    ['The right row is first', share((rank) => rank === 0)],
    ...questions.filter((_, at) => ranks[at] < 0).map(({ question }) => ['Missed', question]),
  ]
}

/** The built Worker, and beside it a twin whose writers have no index to tell. */
async function startWorkers() {
  const { workerOptions } = await importSource('cli/serve/worker-options')
  const API_KEYS = JSON.stringify([{ name: 'bench', key: KEY, spaces: { '*': 'write' } }])
  const options = workerOptions(root, { API_KEYS })
  const [worker, ...others] = options.workers
  const { SEARCH: _index, ...durableObjects } = worker.durableObjects
  const twin = { ...worker, name: 'unindexed', durableObjects }
  const copier = { name: 'copier', modules: true, script: COPIER, r2Buckets: worker.r2Buckets }
  const reachable = [worker, twin, copier].map((each) => ({
    ...each,
    unsafeDirectSockets: [{ port: 0 }],
  }))
  const local = new Miniflare({
    ...options,
    workers: [...reachable, ...others],
    handleRuntimeStdio: (...streams) => streams.map((stream) => stream.resume()),
  })
  const clientFor = async ({ name }) =>
    clientOf({ url: (await local.unsafeGetDirectURL(name)).origin, key: KEY })
  return {
    local,
    ask: await clientFor(worker),
    askUnindexed: await clientFor(twin),
    askCopier: await clientFor(copier),
  }
}

async function speed() {
  const { local, ask, askUnindexed, askCopier } = await startWorkers()
  try {
    // The documents repeat, so ten times as many have ten times the matches.
    const texts = Object.values(documents)
      .filter((each) => typeof each !== 'string')
      .map((each) => encode(each))
    const textAt = (index) => texts[index % texts.length]
    for (const size of SIZES) {
      const files = Array.from({ length: size }, (_, index) => [
        `s${size}/d${index}.toon`,
        textAt(index),
      ])
      await askCopier('/', JSON.stringify(files), NO_REUSE)
    }
    let buildMs
    for (const size of SIZES) {
      buildMs = await timeOnce(async () => {
        let report
        do {
          report = await search(ask, `s${size}`, 'backup', NO_REUSE)
        } while (report.incomplete)
      })
    }

    const [small, large] = await medians(
      SEARCH_ROUNDS,
      SIZES.map((size) => () => inTurn(TIMED_QUESTIONS, (each) => search(ask, `s${size}`, each))),
    )
    const space = `s${SIZES[1]}`
    const [indexed, unindexed] = await medians(TIMED_WRITES, [
      (round) => put(ask, `${space}/docs/d0`, textAt(round + 1)),
      (round) => put(askUnindexed, `${space}/docs/d1`, textAt(round + 2)),
    ])
    const perSearch = (ms) => `${(ms / TIMED_QUESTIONS.length).toFixed(1)} ms`
    return [
      [
        `A search of ${SIZES[1]} documents, against one of ${SIZES[0]}`,
        `${times(large / small)} (${perSearch(large)}, ${perSearch(small)})`,
      ],
      ['A write, against one with no index', times(indexed / unindexed)],
      [`Indexing ${SIZES[1]} files that were copied in`, `${(buildMs / 1000).toFixed(1)} s`],
    ]
  } finally {
    await local.dispose()
  }
}

/** Each contender's median time in ms. They take turns. */
async function medians(rounds, contenders) {
  const samples = contenders.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of contenders.entries()) {
      samples[index].push(await timeOnce(() => work(round)))
    }
  }
  return samples.map(median)
}
