// Running conversations depend on each byte that packing 1 and transforms 1 and 2 write.
// If a test here fails, change the code back or add a version. Never change the fixtures.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { customers, tickets } from '../../bench/data.mjs'
import { rewriteLlmRequest } from '../../src/engine/tool-results/llm-request'
import { anthropic } from '../../src/engine/tool-results/providers/anthropic'
import { gemini } from '../../src/engine/tool-results/providers/gemini'
import { openai } from '../../src/engine/tool-results/providers/openai'
import { compress } from '../../src/index'
import { brokenPins, packingRows, transform2Rows, transformRows } from '../support/pins'

const engine = { compress, rewriteLlmRequest, openai, anthropic, gemini }
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8')

test('packing 1 writes the pinned output for every input', () => {
  expect([...brokenPins('packing-1.tsv', packingRows(engine))]).toEqual([])
})

test('transform 1 writes the pinned output for every input', () => {
  expect([...brokenPins('transform-1.tsv', transformRows(engine, 1))]).toEqual([])
})

test('transform 2 writes the pinned output for every input', () => {
  expect([...brokenPins('transform-2.tsv', transform2Rows(engine))]).toEqual([])
})

test('packing 1 writes its readable sample', () => {
  const texts = ['tables', 'max'].flatMap((pack) =>
    ['toon', 'json'].map((format) => compress({ tickets: tickets(12) }, { format, pack }).text),
  )
  expect(`${texts.join('\n\n')}\n`).toBe(fixture('packed-v1.txt'))
})

test('transform 1 writes its readable sample', () => {
  const script = 'if ready:\n    say("hi")\n'.repeat(20)
  const results = {
    lookup: customers(12),
    list_tickets: { tickets: tickets(12) },
    get_page: { url: 'a', body: script },
    status: { a: { b: [1, { c: 2 }] } },
    exec: { stdout: script },
  }
  const plain = { transform: 1, hint: false, rules: [] }
  const ruled = { transform: 1, hint: true, rules: [{ match: '*', max_tokens: 9000 }] }
  const texts = Object.entries(results).flatMap(([name, data]) => {
    const message = { role: 'tool', name, content: JSON.stringify(data, null, 2) }
    const body = Buffer.from(JSON.stringify({ messages: [message] }))
    return [plain, ruled].map((settings) => {
      const { pieces } = rewriteLlmRequest(body, openai, settings)
      return JSON.parse(Buffer.concat(pieces)).messages[0].content
    })
  })
  expect(`${texts.join('\n=====\n')}\n`).toBe(fixture('transform-1.txt'))
})
