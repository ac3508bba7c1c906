import { describe, expect, test } from 'vitest'
import { post } from '../../support/worker-client'

const data = {
  'a.b': 1,
  hosts: { web: { cpu: 4, zone: 'eu' }, db: { cpu: 16, zone: 'us' }, ci: { cpu: 8, zone: 'eu' } },
  jobs: [
    {
      id: 1,
      code: '007',
      state: 'Done',
      ms: 41,
      ok: true,
      by: { team: 'ops' },
      tags: ['x', 'y'],
      steps: [{ n: 'lint' }],
    },
    { id: 2, code: '7', state: 'Open', ms: 9, ok: false, by: null, tags: [], steps: [] },
    {
      id: 3,
      code: 'a,b',
      state: 'Done',
      ms: 30,
      ok: true,
      by: { team: 'web' },
      tags: ['y'],
      steps: [{ n: 'test' }],
    },
    { id: 4, code: '1.*', state: 'Held', ok: false, by: { team: 'ops' }, tags: [], steps: [] },
  ],
}
const ask = (query, body = JSON.stringify(data)) => post(`/v1/encode?format=json&${query}`, body)

describe('slices', () => {
  test.each([
    ['where.state=Done&where.by.team=web', [3]],
    ['where.ms=gt.9&where.ms=lt.41', [3]],
    ['where.code=007', [1]],
    ['where.code=in.("a,b",7)', [2, 3]],
    ['where.state=like.*O*e', [1, 3]],
    ['where.code=like..*', []],
    ['where.state=neq.Done', [2, 4]],
    ['where.state=not.in.(Done,Held)', [2]],
    ['where.tags=has.y', [1, 3]],
    ['where.steps.n=test', [3]],
    ['where.ms=is.null', [4]],
    ['where.by=is.null', [2]],
    ['where.ok=false', [2, 4]],
    ['sort=ms', [2, 3, 1, 4]],
    ['sort=-ms', [1, 3, 2, 4]],
    ['sort=-by.team,-id&offset=1&limit=2', [4, 1]],
  ])('?%s picks %j', async (query, ids) => {
    expect((await ask(`path=jobs&fields=id&${query}`)).json).toEqual(ids.map((id) => ({ id })))
  })

  test.each([
    ['path=a~2b', '1'],
    ['path=/jobs/code=7/id', '2'],
    [
      'path=jobs.0&fields=steps.n,by.team,id',
      '{"steps":[{"n":"lint"}],"by":{"team":"ops"},"id":1}',
    ],
    ['path=hosts&where.zone=eu&sort=-cpu&fields=cpu', '{"ci":{"cpu":8},"web":{"cpu":4}}'],
    ['fields=hosts.cpu', '{"hosts":{"web":{"cpu":4},"db":{"cpu":16},"ci":{"cpu":8}}}'],
    ['path=jobs&offset=3&fields=ms', '[{}]'],
  ])('?%s gives %s', async (query, text) => {
    expect((await ask(query)).text).toBe(text)
  })

  test('headers give the rows that matched and the fields that did not', async () => {
    const { headers } = await ask('path=jobs&where.ok=true&limit=1&fields=id,größe%0Ax')
    expect(headers).toMatchObject({
      'x-rows-total': '2',
      'x-unknown-fields': 'gr%C3%B6%C3%9Fe%0Ax',
    })
  })

  test.each([
    ['path=job', 404, 'mean \\"jobs'],
    ['path=constructor', 404, 'keys are'],
    ['path=jobs.state=Done', 400, '2 rows'],
    ['limit=1', 400, 'hosts, jobs'],
    ['path=jobs&where.stat=Done', 400, 'mean \\"state'],
    ['path=jobs&sort=by.taem', 400, 'mean \\"by.team'],
    ['path=jobs&fields=idd', 400, 'mean \\"id'],
    ['path=jobs&where.ms=ge.30', 400, 'gte'],
    ['path=jobs&where.state=lke.*o*', 400, 'like'],
    ['path=jobs&where.state=!=Done', 400, 'neq'],
    ['path=jobs&where.state=like.%25o%25', 400, 'wildcard is *'],
    ['path=jobs&sort=by', 400, 'by.team'],
    ['path=jobs&where.ms=fast', 400, 'numbers'],
    ['path=jobs&where.tags=x', 400, 'has.'],
    ['path=jobs&where=state', 400, 'where.'],
    ['path=jobs&wehre.state=Done', 400, 'where'],
  ])('?%s is refused with what to try', async (query, status, advice) => {
    expect(await ask(query)).toMatchObject({ status, text: expect.stringContaining(advice) })
  })

  test('no rows at all is an empty answer, and big ids match exactly', async () => {
    expect((await ask('where.a=1&sort=b&fields=c', '[]')).text).toBe('[]')
    expect(
      (await ask('where.n=gt.9007199254740992', '[{"n":9007199254740992},{"n":9007199254740993}]'))
        .text,
    ).toBe('[{"n":9007199254740993}]')
  })
})

describe('outline', () => {
  test('its paths and fields make a working fields=', async () => {
    const { outline } = (await ask('outline=true')).json
    expect(outline).toContainEqual({
      path: 'jobs.steps',
      type: 'array',
      rows: 2,
      fields: 'n',
      tokens: expect.any(Number),
    })
    const names = outline.flatMap(({ path, fields }) =>
      fields
        .split(',')
        .filter(Boolean)
        .map((name) => (path ? `${path}.${name}` : name)),
    )
    expect((await ask(`fields=${names}`)).json).toEqual(data)
  })

  test('it is capped, obeys a budget, and says so', async () => {
    const wide = JSON.stringify(
      Object.fromEntries(Array.from({ length: 90 }, (_, index) => [`k${index}`, [index]])),
    )
    expect((await ask('outline=true', wide)).json).toMatchObject({
      outline: { length: 40 },
      note: expect.stringContaining('40'),
    })
    const { json, headers } = await ask('outline=true&max_tokens=120')
    expect(json.note).toContain('Only the first')
    expect(Number(headers['x-tokens'])).toBeLessThanOrEqual(120)
  })
})

describe('budget', () => {
  const rows = Array.from({ length: 200 }, (_, id) => ({
    id,
    kind: id % 2 ? 'odd' : 'even',
    tags: ['t'],
    name: `entry ${id}`,
  }))

  test('following next_offset yields every matching row once, packed or not', async () => {
    for (const pack of ['off', 'max']) {
      const seen = []
      for (let offset = 0; offset !== undefined; ) {
        const { text } = await post(
          `/v1/encode?path=a.rows&where.kind=odd&sort=-id&max_tokens=250&pack=${pack}&offset=${offset}`,
          JSON.stringify({ a: { rows } }),
        )
        const page = (await post('/v1/decode?unpack=true', text)).json
        seen.push(...(page.items ?? page))
        if (page._omitted) {
          expect(page._omitted).toMatchObject([
            { path: 'a.rows', shown: page.items.length, total: 100 },
          ])
        }
        offset = page._omitted?.[0].next_offset
      }
      expect(seen).toEqual(rows.filter(({ id }) => id % 2).reverse())
    }
  })

  test('a row too large for any page is cut inside, under its index in the input', async () => {
    const { json } = await ask(
      'sort=-id&limit=1&max_tokens=200',
      JSON.stringify([
        { id: 1, rows: [] },
        { id: 2, rows },
      ]),
    )
    expect(json._omitted).toMatchObject([
      { path: '1.rows', shown: json.items[0].rows.length, total: 200 },
    ])
  })

  test("data's own _omitted is kept apart from ours", async () => {
    expect(
      (await ask('max_tokens=99', JSON.stringify({ _omitted: 'mine', rows }))).json,
    ).toMatchObject({
      items: { _omitted: 'mine' },
      _omitted: [{ path: 'rows' }],
    })
  })

  test('a budget too small names the smallest that works', async () => {
    const body = JSON.stringify(rows)
    const { min_tokens } = (await ask('max_tokens=5', body)).json
    expect((await ask(`max_tokens=${min_tokens - 1}`, body)).status).toBe(422)
    expect((await ask(`max_tokens=${min_tokens}`, body)).json.items).toHaveLength(1)
  })
})

describe('unpacking', () => {
  const unpack = (packed) =>
    post('/v1/decode?unpack=true&from=json', JSON.stringify({ _packed: 'v1. ', ...packed }))

  test('leaves unpacked input alone', async () => {
    expect((await post('/v1/decode?unpack=true', '_packed: true\n_rows: 1')).text).toBe(
      '{"_packed":true,"_rows":1}',
    )
  })

  test.each([
    [{ _packed: 'v2. x' }, 422],
    [{ a: '@1', _refs: {} }, 422],
    [{ a: '@1', _refs: { '@1': ['@1'] } }, 422],
    [{ _cols: 'a{', _rows: [] }, 422],
    [{ _cols: 'a', _rows: [[1, 2]] }, 422],
    [{ _cols: '', _same: { a: 'x'.repeat(50_000) }, _rows: Array(1000).fill([]) }, 413],
    [{ _cols: 'a', _fill: { b: `${'x'.repeat(50_000)}<a>` }, _rows: Array(1000).fill([1]) }, 413],
    [
      {
        a: '@0',
        _refs: Object.fromEntries(
          Array.from({ length: 31 }, (_, n) => [`@${n}`, n < 30 ? [`@${n + 1}`, `@${n + 1}`] : 1]),
        ),
      },
      413,
    ],
  ])('refuses what is broken or would grow past the limits (%#)', async (packed, status) => {
    expect((await unpack(packed)).status).toBe(status)
  })
})
