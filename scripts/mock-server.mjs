import { once } from 'node:events'
import { createServer } from 'node:http'

/**
 * A loopback upstream for tests and benchmarks. The handler gets the request with its whole body as
 * `bytes`.
 */
export async function startMock(handle) {
  const server = createServer(async (request, response) => {
    try {
      request.bytes = Buffer.concat(await request.toArray())
    } catch {
      return
    }
    mock.last = request
    await handle(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const mock = {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.closeAllConnections()
      server.close()
    },
  }
  return mock
}
