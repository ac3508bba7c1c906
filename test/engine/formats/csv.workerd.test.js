import { describe, expect, test } from 'vitest'
import { read, write } from './requests'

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
    expect((await read('csv', body)).json).toEqual(clean)
    expect((await read('', body)).json).toEqual(clean)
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
  ])('a row that may not be data is kept, with a note (%#)', async (body, doubt) => {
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
