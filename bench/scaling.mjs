import { encode } from '@toon-format/toon'
import { dice, tickets } from './data.mjs'
import { race, table, times } from './measure.mjs'

const cjk = (length) => {
  const { below } = dice(3)
  return Array.from({ length }, () => String.fromCharCode(0x4e00 + below(3000))).join('')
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

/** Each makes its input at scale `n`. */
const CASES = [
  ['/v1/tokens', 'one letter', (n) => 'x'.repeat(100_000 * n)],
  ['/v1/tokens', 'spaces', (n) => ' '.repeat(100_000 * n)],
  ['/v1/tokens', 'unspaced CJK', (n) => cjk(50_000 * n)],
  ['/v1/encode', 'records', (n) => JSON.stringify(tickets(800 * n))],
  ['/v1/encode', 'one long string', (n) => JSON.stringify(['='.repeat(50_000 * n)])],
  [
    '/v1/encode',
    '64-bit ids',
    (n) => `[${repeat(10_000 * n, (index) => 2n ** 62n + BigInt(index))}]`,
  ],
  ...['pack=max', 'max_tokens=20000'].flatMap((query) =>
    Object.entries(TABLES).map(([name, make]) => [
      `/v1/encode?${query}`,
      name,
      (n) => JSON.stringify(make(n)),
      { expect: [200, 422] },
    ]),
  ),
  [
    '/v1/encode?from=csv',
    'rows',
    (n) => `id,note\n${repeat(12_000 * n, (id) => `${id},"a, ""b"""\n`).join('')}`,
  ],
  [
    '/v1/encode?from=csv',
    'a wide row',
    (n) => `${repeat(8000 * n, (id) => `c${id}`)}\n${repeat(8000 * n, () => '"1"')}\n`,
  ],
  [
    '/v1/encode?from=jsonl',
    'rows',
    (n) =>
      tickets(800 * n)
        .map((row) => JSON.stringify(row))
        .join('\n'),
  ],
  [
    '/v1/encode?from=yaml',
    'keys and aliases',
    (n) => `a: &a 1\n${repeat(3000 * n, (id) => `k${id}: *a\n`).join('')}`,
  ],
  [
    '/v1/encode?from=toml',
    'tables',
    (n) => repeat(5000 * n, (id) => `[t${id}]\nat = 2026-01-02\n`).join(''),
  ],
  [
    '/v1/encode?format=blocks',
    'texts',
    (n) => JSON.stringify(repeat(6000 * n, (id) => `<text${id} \n`)),
  ],
  ['/v1/compare?max_tokens=1000', 'records', (n) => JSON.stringify(tickets(100 * n))],
  ['/v1/decode', 'records', (n) => encode(tickets(800 * n))],
  [
    '/v1/decode',
    'tables between blank lines',
    (n) => repeat(6000 * n, (index) => `t${index}[1]{a}:\n  1\n`).join('\n'),
  ],
  ['/v1/decode', 'a run of spaces', (n) => `a: b${' '.repeat(100_000 * n)}c`],
  ...['/v1/validate', '/v1/repair?level=assumed'].flatMap((path) =>
    Object.entries(DAMAGE).map(([name, make]) => [path, name, make, { expect: [200, 422] }]),
  ),
]

export async function run({ ask }) {
  const rows = []
  for (const [path, name, make, options] of CASES) {
    const [small, large] = await race(
      [make(1), make(10)].map((body) => () => ask(path, body, options)),
      4,
    )
    rows.push([`\`${path}\``, name, `${large.toFixed(0)} ms`, times(large / small)])
  }
  table('Ten times the input, in workerd', ['Route', 'Input', 'Time', 'Growth'], rows)
}
