import { Hono } from 'hono'
import { expect, test } from 'vitest'
import { toon } from '../../src'

test('the middleware runs in a Worker', async () => {
  const app = new Hono()
    .use(toon({ delimiter: 'pipe' }))
    .post('/', async (c) => c.json([await c.req.json()]))
  const answer = await app.request('/', {
    method: 'POST',
    body: 'a: 1\nb: 2',
    headers: { accept: 'text/toon', 'content-type': 'text/toon' },
  })
  expect(await answer.text()).toBe('[1|]{a|b}:\n  1|2')
})
