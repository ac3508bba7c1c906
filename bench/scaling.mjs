import { encode } from '@toon-format/toon'
import { seededRandom, tickets } from './data.mjs'
import { race, table, times } from './measure.mjs'

const FIRST_CJK_IDEOGRAPH = 0x4e00

const cjk = (length) => {
  const { below } = seededRandom(3)
  return Array.from({ length }, () => String.fromCharCode(FIRST_CJK_IDEOGRAPH + below(3000))).join(
    '',
  )
}
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index))

const TABLES = {
  records: (n) => tickets(800 * n),
  'a wide table': (n) =>
    repeat(10, (row) =>
      Object.fromEntries(repeat(1000 * n, (column) => [`c${column}`, `v/${row * column}`])),
    ),
  'a sparse table': (n) => repeat(6000 * n, (row) => ({ id: row, [`k${row}`]: 1 })),
}

const DAMAGE = {
  'four-space records': (n) => encode(tickets(400 * n), { indentSize: 4 }),
  'a fault on every line': (n) =>
    repeat(900 * n, (index) => `t${index}[N]:\n  a: b\n\n  "c" d\nwords`).join('\n'),
  'faults on one line': (n) => `t[1]: ${'"\\/",'.repeat(3500 * n)}`,
  'runs of signs': (n) =>
    repeat(
      10,
      (index) => `a${' [\t\\"#-|,{'[index].repeat(20_000 * n)}b[N] : x\n${' '.repeat(9000 * n)}`,
    ).join('\n'),
}

const MAY_BE_REFUSED = [200, 422]

/** `make(n)` gives a case's input at scale `n`. */
const CASES = [
  { path: '/v1/tokens', name: 'one letter', make: (n) => 'x'.repeat(100_000 * n) },
  { path: '/v1/tokens', name: 'spaces', make: (n) => ' '.repeat(100_000 * n) },
  { path: '/v1/tokens', name: 'unspaced CJK', make: (n) => cjk(50_000 * n) },
  { path: '/v1/encode', name: 'records', make: (n) => JSON.stringify(tickets(800 * n)) },
  {
    path: '/v1/encode',
    name: 'one long string',
    make: (n) => JSON.stringify(['='.repeat(50_000 * n)]),
  },
  {
    path: '/v1/encode',
    name: '64-bit ids',
    make: (n) => `[${repeat(10_000 * n, (index) => 2n ** 62n + BigInt(index))}]`,
  },
  ...['pack=max', 'max_tokens=20000'].flatMap((query) =>
    Object.entries(TABLES).map(([name, make]) => ({
      path: `/v1/encode?${query}`,
      name,
      make: (n) => JSON.stringify(make(n)),
      expect: MAY_BE_REFUSED,
    })),
  ),
  {
    path: '/v1/encode?from=csv',
    name: 'rows',
    make: (n) => `id,note\n${repeat(12_000 * n, (id) => `${id},"a, ""b"""\n`).join('')}`,
  },
  {
    path: '/v1/encode?from=csv',
    name: 'a wide row',
    make: (n) => `${repeat(8000 * n, (id) => `c${id}`)}\n${repeat(8000 * n, () => '"1"')}\n`,
  },
  {
    path: '/v1/encode?from=jsonl',
    name: 'rows',
    make: (n) =>
      tickets(800 * n)
        .map((row) => JSON.stringify(row))
        .join('\n'),
  },
  {
    path: '/v1/encode?from=yaml',
    name: 'keys and aliases',
    make: (n) => `a: &a 1\n${repeat(3000 * n, (id) => `k${id}: *a\n`).join('')}`,
  },
  {
    path: '/v1/encode?from=toml',
    name: 'tables',
    make: (n) => repeat(5000 * n, (id) => `[t${id}]\nat = 2026-01-02\n`).join(''),
  },
  {
    path: '/v1/encode?format=blocks',
    name: 'texts',
    make: (n) => JSON.stringify(repeat(6000 * n, (id) => `<text${id} \n`)),
  },
  {
    path: '/v1/compare?max_tokens=1000',
    name: 'records',
    make: (n) => JSON.stringify(tickets(100 * n)),
  },
  { path: '/v1/decode', name: 'records', make: (n) => encode(tickets(800 * n)) },
  {
    path: '/v1/decode',
    name: 'tables between blank lines',
    make: (n) => repeat(6000 * n, (index) => `t${index}[1]{a}:\n  1\n`).join('\n'),
  },
  { path: '/v1/decode', name: 'a run of spaces', make: (n) => `a: b${' '.repeat(100_000 * n)}c` },
  ...['/v1/validate', '/v1/repair?level=assumed'].flatMap((path) =>
    Object.entries(DAMAGE).map(([name, make]) => ({ path, name, make, expect: MAY_BE_REFUSED })),
  ),
]

export async function run({ ask }) {
  const rows = []
  for (const { path, name, make, expect } of CASES) {
    const [small, large] = await race(
      [make(1), make(10)].map((body) => () => ask(path, body, { expect })),
      4,
    )
    rows.push([`\`${path}\``, name, `${large.toFixed(0)} ms`, times(large / small)])
  }
  table('Ten times the input, in workerd', ['Route', 'Input', 'Time', 'Growth'], rows)
}
