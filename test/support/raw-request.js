import { once } from 'node:events'
import { request } from 'node:http'

/**
 * A request as curl would send it: unlike fetch, this neither tidies the path nor inflates the
 * answer. It has its own connection, since workerd closes an idle one without notice.
 */
export async function raw(url, path, { method = 'GET', headers = {}, body } = {}) {
  const [response] = await once(
    request(url, { method, path, headers, agent: false }).end(body),
    'response',
  )
  const bytes = Buffer.concat(await response.toArray())
  return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() }
}
