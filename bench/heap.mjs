import { startMock } from '../scripts/mock-server.mjs'
import { cappedMiniflare } from './capped-miniflare.mjs'
import { startInspected } from './inspected.mjs'
import { table } from './measure.mjs'

/** With its buffers and the vocabularies, a heap of this size stays within a Worker's 128 MB. */
const CAP_MB = 95
const [BODY, SMALL_BODY] = [4 * 2 ** 20 - 200, 512 * 1024 - 200]

/** As many parts as fit the body limit, or `most`. */
function fill(make, separator, most = Infinity, limit = BODY) {
  const parts = []
  for (let size = 0; parts.length < most; ) {
    const part = make(parts.length)
    size += Buffer.byteLength(part + separator)
    if (size > limit) {
      break
    }
    parts.push(part)
  }
  return parts.join(separator)
}
const id = (index) => index.toString(36)
const counted = (make, header, most) => {
  const rows = fill(make, '\n', most)
  return `${header.replace('N', rows.split('\n').length)}\n${rows}`
}

const JSONS = {
  'empty objects': () => `[${fill(() => '{}', ',', 499_000)}]`,
  'objects with keys of their own': () => `[${fill((n) => `{"k${id(n)}":"語"}`, ',', 249_000)}]`,
  'as many shapes as allowed': () =>
    `[${fill((n) => (n < 99_000 ? `{"k${id(n)}":"語"}` : '{"a":1}'), ',', 249_000)}]`,
  'one wide object': () => `{${fill((n) => `"k${id(n)}":1`, ',', 499_000)}}`,
  'exact numbers': () =>
    `[${fill((n) => `${1 + (n % 9)}e${400 + Math.floor(n / 9)}`, ',', 499_000)}]`,
  'rows with lists': () => `[${fill((n) => `{"a":"u/${id(n)}","b":[${n % 9}]}`, ',', 124_000)}]`,
}
const TOONS = {
  'a long table': () => counted((n) => `  k${id(n)}`, 'log[N]{a}:', 249_000),
  'as many keys as PATCH allows': () => fill((n) => `k${id(n)}:\n  a: 語\n  b: 1`, '\n', 149_000),
  'one wide object': () => fill((n) => `k${id(n)}: 語`, '\n', 499_000),
}
const DRIFTED = {
  'a fault on every line': () => fill((n) => `k${id(n)}[N]: 1`, '\n', 199_000),
  'as many fixes as allowed': () =>
    fill((n) => `k${id(n)}${n < 39_000 ? '[N]' : ''}: 語`, '\n', 400_000),
  'a long table with one fault': () => TOONS['a long table']().replace(/\d+/, 'N'),
}

const each = (shapes, ...paths) =>
  paths.flatMap((path) => Object.entries(shapes).map(([name, make]) => ({ path, name, make })))
const asResult = (make) => () => JSON.stringify({ messages: [{ role: 'tool', content: make() }] })
const small = {
  'short values': () => `[${fill(() => '{a: 1}', ',', Infinity, SMALL_BODY)}]`,
  'as many digits as allowed': () => `[${fill(() => '1', ',', 119_000)}]`,
  'as many keys as allowed': () => fill((n) => `k${id(n)}: 1`, '\n', 59_000, SMALL_BODY),
  'as many objects as allowed': () => fill(() => '- a: 1', '\n', 39_000, SMALL_BODY),
  'nothing but line ends': () => `a: 1${'\n'.repeat(SMALL_BODY)}`,
  'single digits': () => `[${fill(() => '1', ',', Infinity, SMALL_BODY)}]`,
}

const CASES = [
  ...each(
    JSONS,
    '/v1/encode',
    '/v1/encode?pack=max&format=auto',
    '/v1/encode?max_tokens=900000',
    '/v1/encode?outline=true',
  ),
  ...each(
    { 'rows with lists': JSONS['rows with lists'] },
    '/v1/encode?where.b=not.has.1&sort=a&fields=a&format=csv',
  ),
  ...each(TOONS, '/v1/decode', '/v1/decode?format=json-pretty'),
  ...each(
    { 'a 15 MiB answer': () => counted(() => '  1', `[N]{${'語'.repeat(19)}}:`, 245_000) },
    '/v1/decode',
  ),
  ...each(DRIFTED, '/v1/validate', '/v1/repair'),
  ...each({ 'one letter': () => 'x'.repeat(BODY) }, '/v1/tokens'),
  ...each(
    { 'one column': () => `a\n${fill((n) => `k${id(n)}`, '\n', 249_000)}` },
    '/v1/encode?from=csv',
  ),
  ...each(
    { 'small objects': () => fill((n) => `{"k${id(n % 99_000)}":1}`, '\n', 249_000) },
    '/v1/encode?from=jsonl',
  ),
  ...each(
    { 'empty tables': () => fill((n) => `[k${id(n)}]`, '\n', 99_000) },
    '/v1/encode?from=toml',
  ),
  ...each(small, '/v1/encode?from=yaml'),
  ...each(
    { 'empty objects': () => `[${fill(() => '{}', ',', Infinity, SMALL_BODY)}]` },
    '/v1/compare?max_tokens=90000',
  ),
  ...each(
    {
      'rows with lists': asResult(JSONS['rows with lists']),
      '31 MiB of images': () => JSON.stringify({ messages: [], image: 'A'.repeat(31 * 2 ** 20) }),
    },
    '/v1/compress',
    '/proxy/llm/v1/chat/completions',
  ),
  ...each(
    { 'as many shapes as allowed': JSONS['as many shapes as allowed'] },
    '/proxy/echo/?toon.pack=tables',
  ),
  ...Object.entries(TOONS).map(([name, make]) => ({
    path: '/v1/memory/a/docs/a',
    label: 'Memory: PUT, slice, PATCH, audit, drift',
    name,
    make,
    method: 'PUT',
    later: [
      ['/v1/memory/a/docs/a?max_tokens=500', undefined, 'GET'],
      [
        '/v1/memory/a/docs/a',
        `[{"op":"add","path":"${name.includes('table') ? '/log/-' : '/z'}","value":{"a":1}}]`,
        'PATCH',
      ],
      ['/v1/memory/a/audit', undefined, 'GET'],
      [
        '/v1/memory/a/drift',
        JSON.stringify({
          ref: 'a',
          question: 'Why?',
          panel: Array(8).fill({ upstream: 'llm', model: 'm' }),
        }),
      ],
    ],
  })),
  ...Object.entries({ 'as many entries as allowed': 120_000, 'more than that': 124_000 }).map(
    ([name, count]) => ({
      path: '/v1/memory/a/docs/a',
      label: 'Memory: PUT, prune half, preview the rest, prune it',
      name,
      make: () =>
        `${counted((n) => `  k${id(n)},語,1`, 'log[N]{a,b,c}:', count)}\n_natures:\n  log: journal`,
      method: 'PUT',
      later: ['"keep":60000,"apply":true', '"keep":0', '"keep":0,"apply":true'].map((more) => [
        '/v1/memory/a/prune',
        `{"ref":"a#log",${more}}`,
      ]),
    }),
  ),
]

export async function run() {
  const Miniflare = cappedMiniflare(CAP_MB)
  const mock = await startMock(({ bytes, url }, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(url === '/' ? bytes : '{}'),
  )
  const UPSTREAMS = { echo: { url: mock.url }, llm: { url: mock.url, kind: 'openai' } }
  const survives = async (work) => {
    const worker = await startInspected({ UPSTREAMS }, Miniflare)
    try {
      return await work((path, body, method) =>
        worker
          .ask(path, body, { method, expect: [200, 201, 413, 422, 503] })
          .then(({ status }) => status),
      )
    } catch (error) {
      return /hang up|ECONN|EPIPE/.test(error.message)
        ? 'OUT OF MEMORY'
        : error.message.slice(0, 200)
    } finally {
      await worker.stop()
    }
  }

  const results = new Map()
  for (const { path, label = `\`${path}\``, name, make, method, later = [] } of CASES) {
    const result = await survives(async (ask) => {
      const statuses = [await ask(path, make(), method)]
      for (const call of later) {
        statuses.push(await ask(...call).catch(() => 'OUT OF MEMORY'))
      }
      return statuses.join(' ')
    })
    results.set(label, [...(results.get(label) ?? []), `${name}: ${result}`])
  }
  const body = JSONS['as many shapes as allowed']()
  const crowd = await survives(async (ask) =>
    (await Promise.all(Array.from({ length: 12 }, () => ask('/v1/encode', body)))).sort().join(' '),
  )
  results.set('`/v1/encode`, 12 at once', [crowd])
  mock.stop()
  table(
    `Worst shapes at the limits, each in a fresh workerd whose heap is capped at ${CAP_MB} MB`,
    ['Route', 'Shape: status'],
    Array.from(results, ([label, shapes]) => [label, shapes.join('; ')]),
  )
}
