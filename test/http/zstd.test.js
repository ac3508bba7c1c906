import { afterAll, beforeAll, expect, test } from 'vitest'
import { startServer } from '../../scripts/server.mjs'
import { raw } from '../support/raw-request'

let server
beforeAll(async () => {
  server = await startServer()
})
afterAll(() => server.stop())

// Node 20 cannot compress to zstd, so the frames are built by hand.
const MAGIC = [0x28, 0xb5, 0x2f, 0xfd]
const WINDOW_OF_2_MIB = 0x58
const BLOCK_BYTES = 128 * 1024
const rawBlock = (text) => ({ type: 0, size: text.length, content: Buffer.from(text) })
const repeatedBlock = { type: 1, size: BLOCK_BYTES, content: Buffer.from('a') }

function frame(...blocks) {
  const encoded = blocks.flatMap(({ type, size, content }, index) => {
    const isLast = index === blocks.length - 1
    const header = Buffer.alloc(3)
    header.writeUIntLE((size << 3) | (type << 1) | Number(isLast), 0, 3)
    return [header, content]
  })
  return Buffer.concat([Buffer.from([...MAGIC, 0, WINDOW_OF_2_MIB]), ...encoded])
}

const first = frame(rawBlock('a,b\n'), rawBlock('1,2\n'))
const second = frame(rawBlock('3,4\n'))
const skippable = Buffer.from([0x53, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9])
const threeMib = frame(...Array(24).fill(repeatedBlock))

const encode = (parts) =>
  raw(server.url, '/v1/encode', {
    method: 'POST',
    headers: { 'content-type': 'text/csv', 'content-encoding': 'zstd' },
    body: Buffer.concat(parts),
  })

test('every frame of a body is read', async () => {
  const { text } = await encode([skippable, first, skippable, second])
  expect(text.trimEnd()).toBe('[2]{a,b}:\n  1,2\n  3,4')
})

test.each([
  ['a last frame that is cut short', [first, second.subarray(0, -1)], 400, 'not whole'],
  ['text after its last frame', [first, Buffer.from('3,4\n5,6\n')], 400, 'not whole'],
  ['very many frames', [first, ...Array(1000).fill(second)], 400, '1000 zstd frames'],
  ['frames that together pass the limit', [threeMib, threeMib], 413, '4 MiB'],
])('a body with %s is refused', async (_name, parts, status, cause) => {
  const response = await encode(parts)
  expect(response.status).toBe(status)
  expect(response.text).toContain(cause)
})
