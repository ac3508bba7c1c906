import { afterAll, beforeAll, expect, test } from 'vitest'
import { startMock } from '../../../../scripts/mock-server.mjs'
import { startServer } from '../../../../scripts/server.mjs'

let mock
let server
let refusals = 0

/** The mock says its model's name, unless that names a way to fail. */
function chat({ bytes, url }, response) {
  const { model, max_tokens } = JSON.parse(bytes)
  if (!/^\/(v1|v1beta\/openai|inference)\/chat\/completions$/.test(url)) {
    return response.writeHead(404).end()
  }
  if (model === 'older' && !max_tokens) {
    return response.writeHead(400).end()
  }
  if (model === 'silent') {
    return
  }
  if (model === 'broken') {
    return response.writeHead(500).end('panel-secret')
  }
  if (model === 'swamped' || (model === 'busy' && refusals++ === 0)) {
    return response.writeHead(429, { 'retry-after': '0' }).end()
  }
  const parts = [{ type: 'thinking' }, { type: 'text', text: 'db' }, { type: 'text', text: '1' }]
  const content = { empty: '', busy: 'db1', older: 'db1', parts }[model] ?? model
  response.end(
    JSON.stringify({
      choices: [{ finish_reason: model === 'cut' ? 'length' : 'stop', message: { content } }],
    }),
  )
}

const call = (method, path, body) =>
  fetch(`${server.url}/v1/memory/team/${path}`, {
    method,
    body: JSON.stringify(body),
    headers: { 'x-toon-key': 'tek_a' },
  })
const probe = async (models, more, upstream = 'llm') =>
  (
    await call('POST', 'drift', {
      ref: 'facts#host',
      question: 'Which host?',
      panel: models.map((model) => ({ upstream, model })),
      ...more,
    })
  ).json()

beforeAll(async () => {
  mock = await startMock(chat)
  const llm = {
    url: mock.url,
    kind: 'openai',
    timeout_ms: 1000,
    headers: { authorization: 'Bearer panel-secret' },
  }
  const API_KEYS = [
    { name: 'a', key: 'tek_a', spaces: { team: 'write' }, upstreams: ['llm', 'api', 'own-*'] },
  ]
  server = await startServer({
    env: {
      API_KEYS,
      UPSTREAMS: {
        llm,
        other: llm,
        api: { url: mock.url },
        'own-version': { ...llm, url: `${mock.url}/v1beta/openai/` },
        'own-path': { ...llm, url: `${mock.url}/inference` },
      },
    },
  })
  await call('PUT', 'docs/facts', { host: 'db1 holds the orders' })
})
afterAll(async () => {
  mock.stop()
  await server.stop()
})

test.each([
  [['db1', '**DB1**.', '<think>db2?</think> The db1'], { verdict: 'agreed', agreement: 1 }],
  [
    ['db1', 'db2', 'db1', 'db1'],
    { verdict: 'outlier', agreement: 0.75, outlier: { model: 'db2' } },
  ],
  [
    ['_db1_', 'db1?', '- db1', '‘db1’', 'db1。', '```text\ndb1\n```', '# db1'],
    { verdict: 'agreed' },
  ],
  [['0 * * * *', '0 * * *'], { verdict: 'ambiguous' }],
  [['db1', 'db2'], { verdict: 'ambiguous', agreement: 0.5, outlier: null }],
  [['db1', 'db1', 'db2', 'db3'], { verdict: 'ambiguous' }],
  [['busy', 'db1'], { verdict: 'agreed', errors: [] }],
])('%j gives its verdict', async (models, report) => {
  expect(await probe(models)).toMatchObject(report)
})

test('a failed run is an error and never an answer', async () => {
  const report = await probe(['db1', 'empty', 'cut', 'silent', 'broken', 'swamped'])
  expect(report).toMatchObject({ verdict: 'inconclusive', answers: [{ model: 'db1' }] })
  expect(report.errors.map(({ error }) => error).join()).toMatch(/empty.*length.*1000 ms.*500.*429/)
  expect(JSON.stringify(report)).not.toContain('panel-secret')
})

test("choices close the question, and the call carries the fact, the upstream's headers and a floor on the budget", async () => {
  const report = await probe(['It is db1.', 'db1', 'not db2'], {
    choices: ['db1', 'db2'],
    max_output_tokens: 5,
  })
  expect(report).toMatchObject({ verdict: 'agreed', errors: [{ model: 'not db2' }] })
  expect([mock.last.url, mock.last.headers.authorization]).toEqual([
    '/v1/chat/completions',
    'Bearer panel-secret',
  ])
  expect(JSON.parse(mock.last.bytes)).toMatchObject({
    max_completion_tokens: 4096,
    messages: [{ content: expect.stringContaining('db1 holds the orders') }],
  })
})

test.each([
  [
    ['db1', 'ops1'],
    ['db1, the primary', 'It is **ops1**.'],
    ['db1 is not it', 'It isn’t db1', 'db1-replica', 'db1, ops1'],
  ],
  [['allowed', 'not allowed'], ['Allowed.', 'It is not allowed.'], ['It was never allowed']],
  [['no', 'yes'], ['No. It moved.', 'YES'], ['There is no way to tell.']],
  [
    ['A', '5'],
    ['(a)', '5.'],
    ['It is a tie', '-5', '5.5'],
  ],
  [['C++', 'C'], ['c++', '`C`'], ['It is C#']],
])('an answer that only names one of %j is no choice of it', async (choices, chosen, others) => {
  const { answers, errors } = await probe([...chosen, ...others], { choices })
  expect([answers.map(({ normalised }) => normalised), errors.map(({ model }) => model)]).toEqual([
    choices,
    others,
  ])
})

test('the panel is at most 8 models, on openai upstreams that the key may use', async () => {
  const statuses = [
    probe(Array(9).fill('a')),
    probe(['a'], {}, 'other'),
    probe(['a'], {}, 'api'),
    probe(['a'], {}, 'nope'),
  ]
  expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([400, 403, 400, 404])
})

test.each(['llm', 'own-version', 'own-path'])(
  'at the base URL %s, servers that want max_tokens or answer in parts are understood',
  async (upstream) => {
    const report = await probe(['older', 'parts', 'db1'], {}, upstream)
    expect(report).toMatchObject({ verdict: 'agreed', errors: [] })
  },
)
