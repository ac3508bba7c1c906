// What counting jq's steps costs, how soon a runaway program stops, and whether the limits fit.
import { importSource } from '../scripts/bundle.mjs'
import { meteredJq } from '../scripts/meter-jq.mjs'
import { cappedMiniflare, HEAP_CAP_MB } from './capped-miniflare.mjs'
import { customers } from './data.mjs'
import { startInspected } from './inspected.mjs'
import { ANY_STATUS, race, table, times } from './measure.mjs'

const MIB = 2 ** 20
const ROWS_PER_MB = 9600
const GROUP = 'group_by(.plan) | map({plan: .[0].plan, seats: map(.seats) | add})'

const WORK = {
  'Group and sum': GROUP,
  'Sort by text': 'sort_by(.email) | .[0]',
  'Match a pattern': 'map(select(.email | test("^[a-m].*7@"))) | length',
  'Copy the input': '.',
}

const RUNAWAYS = {
  'Endless recursion': 'def f: f; f',
  'A huge range': 'last(range(1e12))',
  'A huge array': '[range(1e9)]',
  'Endless output': 'range(1e9)',
  'A backtracking pattern': '"a" * 40 + "!" | test("^(a+)+$")',
  'Copying a long string': '("x" * 5e6) as $long | last(repeat($long + "y" | utf8bytelength))',
  'Parsing dates': 'last(repeat("2026-01-02T03:04:05Z" | fromdate))',
  'Endless debug output': 'repeat(debug | empty)',
}

const rowsOfMb = (mb) => JSON.stringify(customers(Math.round(mb * ROWS_PER_MB)))
const pathFor = (program) => `/v1/encode?jq=${encodeURIComponent(program)}`

export async function run({ ask }) {
  const { JqProcess, limits } = await importSource('engine/jq/process', 'engine/core/limits')
  await costOfCounting(JqProcess)
  await runaways(ask)
  await atTheLimits(limits)
}

async function costOfCounting(JqProcess) {
  const input = rowsOfMb(1)
  const modules = [true, false].map(
    (countsSteps) => new WebAssembly.Module(meteredJq({ countsSteps })),
  )
  const rows = []
  for (const [name, program] of Object.entries(WORK)) {
    const contenders = modules.map(
      (compiled) => () => new JqProcess(input, false, compiled).run(['-c', program]),
    )
    const [counted, uncounted] = await race(contenders)
    const { steps } = contenders[0]()
    rows.push([name, (steps / 1e6).toFixed(1), counted.toFixed(0), times(counted / uncounted)])
  }
  table('jq on 1 MB of rows', ['Program', 'Million steps', 'ms', 'Against no counting'], rows)
}

async function runaways(ask) {
  const input = rowsOfMb(1)
  const [grouping, ...stopped] = await race(
    [
      () => ask(pathFor(GROUP), input),
      ...Object.values(RUNAWAYS).map(
        (program) => () => ask(pathFor(program), 'null', { expect: [422] }),
      ),
    ],
    3,
  )
  table(
    `Runaway programs, against a request that groups 1 MB (${grouping.toFixed(0)} ms)`,
    ['Program', 'ms to the 422', 'Ratio'],
    Object.keys(RUNAWAYS).map((name, index) => [
      name,
      stopped[index].toFixed(0),
      times(stopped[index] / grouping),
    ]),
  )
}

/** jq's memory lies outside the heap, so the cap is lowered by the most that it may take. */
async function atTheLimits({ jqMemoryBytes }) {
  const heapMb = HEAP_CAP_MB - jqMemoryBytes / MIB
  const Miniflare = cappedMiniflare(heapMb)
  const rows4Mb = rowsOfMb(4)
  const ownKeys = Array.from({ length: 99_000 }, (_, n) => ({ [`k${n}`]: '語' }))
  const cases = {
    'Group 4 MB of rows': [GROUP, rows4Mb],
    'Copy 4 MB of rows': ['.', rows4Mb],
    'Fill the memory, beside 4 MB of rows': ['[., [range(1e9)]]', rows4Mb],
    'Write nearly 4 MiB of text': ['("語" + "x" * 1e3) as $text | range(4100) | $text', rows4Mb],
    'Write nearly as many values as allowed': ['range(299000) | {}', rows4Mb],
    'The same, as text, and take a page': ['range(299000) | tostring', rows4Mb, '&offset=1'],
    'Write more values than allowed': ['range(499000) | []', rows4Mb],
    'Write 99,000 objects with keys of their own': ['range(99000) | {"k\\(.)": 1}', '0'],
    'Write 149,000 such objects': ['range(149000) | {"k\\(.)": 1}', '0'],
    'Read 99,000 such objects': ['length', JSON.stringify(ownKeys)],
    'Read 499,000 empty objects': ['length', JSON.stringify(Array(499_000).fill({}))],
  }
  const rows = []
  for (const [name, [program, body, options = '']] of Object.entries(cases)) {
    const worker = await startInspected({}, Miniflare)
    const statusOf = (...request) =>
      worker.ask(...request, { expect: ANY_STATUS }).then(
        ({ status }) => status,
        () => 'OUT OF MEMORY',
      )
    const status = await statusOf(pathFor(program) + options, body)
    rows.push([name, status, await statusOf(pathFor('.'), '[1]')])
    await worker.stop()
  }
  table(
    `jq at its limits, with the heap capped at ${heapMb} MB`,
    ['Case', 'Status', 'The next request'],
    rows,
  )
}
