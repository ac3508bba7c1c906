import { describe, expect, test } from 'vitest'
import { post } from '../../support/worker-client'
import { write } from '../formats/requests'

describe('compare', () => {
  const rows = Array.from({ length: 40 }, (_, id) => ({ id, plan: id % 3 ? 'Pro' : 'Free' }))

  test('gives the figures that the routes themselves give', async () => {
    const { json } = await post(
      '/v1/compare?max_tokens=100&edit=3.plan&to=Team',
      JSON.stringify(rows),
    )
    const figuresOf = (name) => json.formats.find(({ format }) => format === name)
    for (const format of ['toon', 'csv', 'yaml', 'json-pretty']) {
      const tokensOf = async (count) =>
        Number((await write(format, rows.slice(0, count))).headers['x-tokens'])
      const { tokens, rows_in_budget } = figuresOf(format)
      expect(tokens).toBe(await tokensOf(rows.length))
      expect(await tokensOf(rows_in_budget)).toBeLessThanOrEqual(100)
      expect(await tokensOf(rows_in_budget + 1)).toBeGreaterThan(100)
    }
    expect(figuresOf('toon').ratio).toBe(1)
    expect(figuresOf('toon').review_chars).toBe('  3,Free  3,Team'.length)
    expect(json.cheapest).toMatch(/^[ct]sv$/)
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
