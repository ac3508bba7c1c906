import { env } from 'cloudflare:workers'
import worker from '../../src/worker'

let calls = 0

/**
 * Calls the Worker with its real bindings. Each call comes from a new address, clear of the rate
 * limit.
 */
export async function call(method, path, { body, headers, settings } = {}) {
  const all = { 'cf-connecting-ip': `caller-${calls++}`, ...headers }
  const request = new Request(`http://localhost${path}`, { method, body, headers: all })
  const response = await worker.fetch(request, { ...env, ...settings })
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await response.arrayBuffer())
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    text,
    get json() {
      return JSON.parse(text)
    },
  }
}

export const post = (path, body, headers, settings) =>
  call('POST', path, { body, headers, settings })
