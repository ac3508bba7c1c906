import { Agent, request } from 'node:http'

export async function timeOnce(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Each contender's best time in ms. They take turns, so that a busy moment falls on all alike. */
export async function race(contenders, rounds = 7) {
  const best = contenders.map(() => Infinity)
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of contenders.entries()) {
      best[index] = Math.min(best[index], await timeOnce(work))
    }
  }
  return best
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}x`
export const percent = (part) => `${(100 * part).toFixed(1)}%`

/** Prints a Markdown table. */
export function table(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.join(' | ')} |`,
  )
  console.log(`\n### ${title}\n\n${lines.join('\n')}`)
}

const keptAlive = new Agent({ keepAlive: true })

/**
 * Sends a request with less overhead than `fetch`, so that a timing is mostly the server's.
 * It throws on a status that is not in `expect`.
 */
export function send(
  url,
  { method = 'POST', body, headers, expect = [200], agent = keptAlive } = {},
) {
  return new Promise((resolve, reject) => {
    const onResponse = (response) =>
      response.toArray().then((chunks) => {
        const result = {
          status: response.statusCode,
          headers: response.headers,
          bytes: Buffer.concat(chunks),
        }
        if (expect.includes(result.status)) {
          resolve(result)
        } else {
          reject(new Error(`${url}: ${result.status} ${result.bytes.subarray(0, 300)}`))
        }
      }, reject)
    const sent = request(url, { method, headers, agent }, onResponse)
    sent.on('error', (cause) => {
      // After a request that was busy for seconds, local workerd takes its connection for idle.
      if (method === 'GET' && sent.reusedSocket && cause.code === 'ECONNRESET') {
        resolve(send(url, { method, headers, expect, agent }))
      } else {
        reject(new Error(`${method} ${url}: ${cause.message}`, { cause }))
      }
    })
    sent.end(body)
  })
}

/** For `send`'s `expect`, when a refusal is a result too. */
export const ANY_STATUS = Array.from({ length: 400 }, (_, index) => 200 + index)

/** Makes `ask(path, body, options)`, which sends a request to a started server with its API key. */
export function clientOf({ url, key }) {
  return (path, body, options) =>
    send(url + path, { body, ...options, headers: { 'x-toon-key': key, ...options?.headers } })
}

/** Awaits `work` on each item, one after another. */
export async function inTurn(items, work) {
  for (const item of items) {
    await work(item)
  }
}
