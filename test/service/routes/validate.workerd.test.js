import { expect, test } from 'vitest'
import { post } from '../../support/worker-client'

test('validate lists every fault with its place and its fix', async () => {
  const { status, json } = await post('/v1/validate', 'a[N]: a,b\nok: True\nt[1]{x}:\n  1,2')
  expect(status).toBe(422)
  expect(json).toMatchObject({ valid: false, errors: 2, warnings: 1 })
  expect(json.diagnostics).toMatchObject([
    { code: 'missing-count', line: 1, column: 3, fix: 'safe' },
    { code: 'literal-case', line: 2, column: 5, fix: null },
    { code: 'row-width', line: 4, column: 3, fix: null },
  ])
})

test('a text report shows the line and a caret, and no control characters', async () => {
  const { text } = await post('/v1/validate?name=cfg/a.toon', 'ok: 1\nt[N]: \u001b[2J', {
    accept: 'text/plain',
  })
  expect(text).toMatch(
    /^cfg\/a.toon:2:3: error\[missing-count\]: .+\n 2 \| t\[N\]: ·\[2J\n {3}\| {3}\^\n/,
  )
})

test('validate lists 100 faults and counts the rest, and warnings never crowd out an error', async () => {
  const { json } = await post(
    '/v1/validate',
    `${Array.from({ length: 300 }, (_, index) => `k${index}: True`).join('\n')}\nt[N]: a`,
  )
  expect(json.diagnostics).toHaveLength(100)
  expect(json.total).toBe(301)
  expect(json.diagnostics.at(-1).code).toBe('missing-count')
})

test('warnings=error fails a valid file that has a warning', async () => {
  expect((await post('/v1/validate', '{"a":1}')).json).toMatchObject({
    valid: true,
    diagnostics: [{ code: 'other-format' }],
  })
  expect(await post('/v1/validate?warnings=error', 'a: True')).toMatchObject({
    status: 422,
    json: { valid: true },
  })
})

test('repair gives the text, the diff and equal hashes', async () => {
  const { json } = await post('/v1/repair?name=a.toon', '# mine\nt[N]: a, b\n')
  expect(json).toMatchObject({
    valid: true,
    text: '# mine\nt[2]: a, b\n',
    fixes: [{ code: 'missing-count', line: 2 }],
  })
  expect(json.diff).toBe(
    '--- a/a.toon\n+++ b/a.toon\n@@ -1,2 +1,2 @@\n # mine\n-t[N]: a, b\n+t[2]: a, b\n',
  )
  expect(json.values.after).toBe(json.values.before)
})

test('asked for TOON, repair gives valid text or a problem', async () => {
  const asToon = { accept: 'application/toon' }
  expect((await post('/v1/repair', '\uFEFFa: 1.50\r\n', asToon)).text).toBe('\uFEFFa: 1.50\r\n')
  expect((await post('/v1/repair', 'a: 1\na: 2', asToon)).json).toMatchObject({
    status: 422,
    line: 2,
  })
})

test('decode names the real cause, repairs when asked, and says what it did', async () => {
  expect((await post('/v1/decode', 'tags:\n  - a\n  - b')).json).toMatchObject({
    line: 1,
    detail: expect.stringContaining('YAML list'),
  })
  expect((await post('/v1/decode?repair=assumed', 't[3]: a,b')).status).toBe(400)
  const { text, headers } = await post('/v1/decode?repair=safe&recount=true', 't[3]: a,b')
  expect(text).toBe('{"t":["a","b"]}')
  expect(headers['x-toon-notes']).toContain('count-too-high at line 1')
})
