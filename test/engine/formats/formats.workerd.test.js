import { describe, expect, test } from 'vitest'
import { post } from '../../worker/client'

const read = (from, body, more = '') =>
  post(`/v1/encode?format=json${from && `&from=${from}`}${more}`, body)
const write = (format, value) =>
  post(`/v1/encode?format=${format}`, typeof value === 'string' ? value : JSON.stringify(value))

describe('CSV', () => {
  const clean = [
    { id: 1, name: 'Zoë', cost: 1.5 },
    { id: 2, name: 'Bo\nB', cost: 20.25 },
  ]
  const text = 'id,name,cost\n1,Zoë,1.5\n2,"Bo\nB",20.25\n'
  const european = text.replaceAll(',', ';').replaceAll('.', ',')
  test.each([
    ['CRLF and a BOM', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['CR', text.replaceAll('\n', '\r')],
    ['mixed line ends', text.replace('1.5\n', '1.5\r\n')],
    ['UTF-16 with tabs', Buffer.from(`\uFEFF${text.replaceAll(',', '\t')}`, 'utf16le')],
    ['semicolons and decimal commas', european],
    ['a sep= line', `sep=;\n${european}`],
    ['a title', `Costs, by person\n\n${text}`],
    ['a padded title and date', `Costs,,\nExported: 2026-01-02,,\n,,\n${text}`],
    ['blank rows', text.replace('\n2', '\n\n,,\n2')],
    ['trailing separators', 'id,name,cost,\n1,Zoë,1.5,\n2,"Bo\nB",20.25,,\n'],
    ['every cell quoted', '"id","name","cost"\n"1","Zoë","1.5"\n"2","Bo\nB","20.25"'],
    ['a repeated header', text.replace('\n2', '\nid,name,cost\n2')],
  ])('with %s reads as the clean file does, labelled or not', async (_name, body) => {
    expect([(await read('csv', body)).json, (await read('', body)).json]).toEqual([clean, clean])
  })

  test.each([
    ['n', ['007', '12'], '["007","12"]'],
    ['n', ['+15551234', '+15559876'], '["+15551234","+15559876"]'],
    ['n', ['1.9', '1.10'], '["1.9","1.10"]'],
    ['version', ['1.10', '1.20'], '["1.10","1.20"]'],
    ['python', ['3.10', '3.11'], '["3.10","3.11"]'],
    ['n', ['1.234', '12.500', '999'], '["1.234","12.500","999"]'],
    ['n', ['19.90', '5.00'], '[19.9,5]'],
    ['n', ['7312345678901234567', ''], '[7312345678901234567,null]'],
    ['n', ['12E3', '4'], '["12E3","4"]'],
    ['n', ['01/02/2026', '2026-01-02'], '["01/02/2026","2026-01-02"]'],
    ['n', ['TRUE', 'false'], '[true,false]'],
    ['n', ['1,234', '2,500'], '["1,234","2,500"]'],
    ['n', ['1.234,5', '7'], '[1234.5,7]'],
    ['n', ['1,234.5', '7'], '[1234.5,7]'],
  ])('a column %s of %j is read as %s', async (name, cells, expected) => {
    const { text: json } = await read(
      'csv',
      `k;${name}\n${cells.map((cell) => `a;${cell}\n`).join('')}`,
    )
    expect(json.replace(/\{"k":"a","\w+":|\}/g, '')).toBe(expected)
  })

  test('notes say what was skipped and assumed, and types=text turns typing off', async () => {
    const { json, headers } = await read('csv', 'Staff\n\nid;id\n1;2\n', '&types=text')
    expect(json).toEqual([{ id: '1', id_2: '2' }])
    expect(headers['x-toon-notes']).toMatch(/semicolons.*title row.*"id_2"/)
  })

  test.each([
    ['n,kg\n,kg\na,1\nb,2\n', 'units'],
    ['n,kg\na,1\nb,2\nTotal,3\n', 'total'],
  ])('a row that may be no data is kept, with a note (%#)', async (body, doubt) => {
    expect(await read('csv', body)).toMatchObject({
      json: { length: 3 },
      headers: { 'x-toon-notes': expect.stringContaining(doubt) },
    })
  })

  test('a formula is neutralised, in a header too, unless it is to be kept', async () => {
    const rows = [{ '=h': '@SUM(1)', n: -2, t: 'a;=1' }]
    expect((await write('csv', { rows })).text).toBe(`'=h,n,t\n'@SUM(1),-2,"a;=1"\n`)
    expect((await write('tsv&formulas=keep', rows)).text).toMatch(/^=h\tn\tt\n@SUM/)
  })
})

test.each([
  ['csv', 'a,b\n1,2\n3\n', 3, /1 cell/],
  ['csv', 'price\n1,5\n2,5\n', 2, /2 cells/],
  ['csv', 'a,b\n1,"x\n2,y\n', 2, /never closed/],
  ['', '{"a":1}\n{"a":\n', 2, /JSON Lines/],
  ['', '{\n  // why\n  "a": 1}', 2, /comments/],
  ['', '{"a": [1,\n2,]}', 2, /trailing comma/],
  ['', "{'a': 1}", 1, /single quotes/],
  ['', '```json\n{"a": 1}\n```', 1, /code fence/],
  ['', '```csv\na,b\n1,2\n```', 1, /code fence/],
  ['yaml', '```yaml\na: 1\n```', 1, /code fence/],
  ['yaml', 'a: 1\na: 2', 2, /twice/],
  ['yaml', 'a:\n\tb: 1', 2, /Tabs/],
  ['yaml', 'a: !Ref b', 1, /tag/],
  ['yaml', 'a: .inf', 1, /no number/],
  ['yaml', 'a: &x [*x]', 1, /anchor/],
  ['toml', 'a = 1\na = 2', 2, /redefine/],
  ['blocks', 'a: <text 1>\n\n<text 1 a>\ncut', 3, /never closed/],
])('broken %s input is refused with its line and cause (%#)', async (from, body, line, cause) => {
  expect((await read(from, body)).json).toMatchObject({
    status: 400,
    line,
    detail: expect.stringMatching(cause),
  })
})

test.each([
  [
    'yaml',
    'no: no\nid: 9007199254740993\nsum: 90071992547409.93\nday: 2026-01-02\n1.10: 0x10',
    '{"no":"no","id":9007199254740993,"sum":90071992547409.93,"day":"2026-01-02","1.10":16}',
  ],
  [
    'yaml',
    'a: &a {x: 1, y: 1}\nb:\n  <<: *a\n  y: 2\n---\n__proto__: 1\n---\n',
    '[{"a":{"x":1,"y":1},"b":{"x":1,"y":2}},{"__proto__":1}]',
  ],
  [
    'toml',
    'id = 9_007_199_254_740_993\nsum = [90071992547409.93] # 1e400\n[2026-01-02]\nat = 1979-05-27 07:32:00.123456Z',
    '{"id":9007199254740993,"sum":[90071992547409.93],"2026-01-02":{"at":"1979-05-27 07:32:00.123456Z"}}',
  ],
  ['', '\uFEFF{"a":1}\r\n\r\n{"a":2}\r\n', '[{"a":1},{"a":2}]'],
  ['', '{"a":1}\r{"a":2}\r', '[{"a":1},{"a":2}]'],
  ['yaml', 'a: !!float 1\nb: !!str 2', '{"a":1,"b":"2"}'],
  ['yaml', 'a: 1\rb: 2\r', '{"a":1,"b":2}'],
  ['tsv', 'q\tn\n"Why?" he said\t1', '[{"q":"\\"Why?\\" he said","n":1}]'],
])('%s keeps every value as it was written (%#)', async (from, body, json) => {
  expect((await read(from, body)).text).toBe(json)
})

test.each([
  [
    'aliases',
    `a0: &a0 [x,x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n},*a${n}]\n`).join('')}`,
    413,
  ],
  ['long text behind aliases', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(1000)}]`, 413],
  ['size', `a: ${'x'.repeat(513 * 1024)}`, 413],
  ['depth', '['.repeat(5000), 422],
])('YAML past the limit on %s is refused', async (_name, body, status) => {
  expect((await read('yaml', body)).status).toBe(status)
})

test.each([
  ['csv', [{ a: { b: 1 } }], '0.a'],
  ['jsonl', { a: [1], b: 2 }, 'path=a'],
  ['toml', { a: [null] }, 'null'],
  ['csv&max_tokens=5', Array(30).fill({ a: 'word' }), 'left out'],
])('%s says why it cannot hold a value', async (format, value, why) => {
  expect(await write(format, value)).toMatchObject({
    status: 406,
    text: expect.stringContaining(why),
  })
})

test('Markdown cells stay text', async () => {
  expect((await write('markdown', [{ a_b: 'x|y\n<b>![i](u)\\' }])).text).toBe(
    '| a_b |\n| --- |\n| x\\|y<br>&lt;b&gt;!\\[i\\](u)\\\\ |\n',
  )
})

test('blocks keep the rows a table, and pick a tag that the text does not hold', async () => {
  const { text } = await write('blocks', {
    files: [
      { path: 'a', body: 'x\n</text>' },
      { path: 'b', body: 'y' },
    ],
  })
  expect(text).toBe(
    'files[2]{path,body}:\n  a,<text2 1>\n  b,y\n\n<text2 1 files.0.body>\nx\n</text>\n</text2>',
  )
})

test('Accept falls to the next type that can hold the value', async () => {
  const typeFor = async (body) =>
    (await post('/v1/encode', body, { accept: 'text/csv, application/yaml;q=0.5' })).headers[
      'content-type'
    ]
  expect([await typeFor('[{"a":1}]'), await typeFor('{"a":{}}')]).toEqual([
    'text/csv; charset=utf-8',
    'application/yaml; charset=utf-8',
  ])
})

test('the file of an upload is read, in any encoding', async () => {
  const form = new FormData()
  form.set('file', new File([Buffer.from('\uFEFFa,b\n1,é\n', 'utf16le')], 'x.csv'))
  expect(await read('', form)).toMatchObject({
    text: '[{"a":1,"b":"é"}]',
    headers: { 'x-source-format': 'csv' },
  })
})

test.each([
  'id,name1,Ada2,Bo',
  't[2]{a,b}:  1,2  3,4',
  'a: 1b: 2',
  'db:  host: x',
  '{"a":1}{"a":2}',
  '# notesa: 1',
])('%s, as curl -d leaves a file, gets the right advice', async (body) => {
  const { json } = await post('/v1/encode', body, {
    'content-type': 'application/x-www-form-urlencoded',
  })
  expect(json).toMatchObject({ status: 400, hint: expect.stringContaining('--data-binary') })
})

test.each([
  ['csv', 'id,name1,Ada'],
  ['yaml', '# configname: a'],
  ['toml', '# configname = 1'],
])('so does %s that is labelled', async (from, body) => {
  expect((await read(from, body)).json.code).toBe('lines-stripped')
})

describe('compare', () => {
  const rows = Array.from({ length: 40 }, (_, id) => ({ id, plan: id % 3 ? 'Pro' : 'Free' }))

  test('gives the figures that the routes themselves give', async () => {
    const { json } = await post(
      '/v1/compare?max_tokens=100&edit=3.plan&to=Team',
      JSON.stringify(rows),
    )
    const of = (name) => json.formats.find(({ format }) => format === name)
    for (const format of ['toon', 'csv', 'yaml', 'json-pretty']) {
      const tokensOf = async (count) =>
        Number((await write(format, rows.slice(0, count))).headers['x-tokens'])
      const { tokens, rows_in_budget } = of(format)
      expect([
        tokens,
        (await tokensOf(rows_in_budget)) <= 100,
        (await tokensOf(rows_in_budget + 1)) > 100,
      ]).toEqual([await tokensOf(40), true, true])
    }
    expect([of('toon').ratio, of('toon').review_chars, json.cheapest]).toEqual([
      1,
      '  3,Free  3,Team'.length,
      expect.stringMatching(/^[ct]sv$/),
    ])
  })

  test('says which formats cannot hold the value', async () => {
    expect((await post('/v1/compare', '{"a":{"b":null}}')).json.formats).toContainEqual(
      expect.objectContaining({
        format: 'csv',
        tokens: null,
        note: expect.stringContaining('cannot hold'),
      }),
    )
  })
})

test('unlabelled YAML that is refused as TOON is told how to say what it is', async () => {
  const hintFor = async (query) =>
    (await post(`/v1/encode${query}`, 'name: app\nports:\n  - 80')).json.hint
  expect(await hintFor('')).toContain('from=yaml')
  expect(await hintFor('?from=toon')).not.toContain('from=yaml')
})
