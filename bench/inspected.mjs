// The built Worker with its inspector open, to read the heap and to take profiles.
import { once } from 'node:events'
import { createServer } from 'node:net'
import { Miniflare } from 'miniflare'
import WebSocket from 'ws'
import { importSource } from '../scripts/bundle.mjs'
import { root } from '../scripts/project.mjs'
import { clientOf } from './measure.mjs'

const KEY = 'tek_bench'

export async function startInspected(settings = {}, Runtime = Miniflare) {
  const { workerOptions } = await importSource('cli/serve/worker-options')
  const inspectorPort = await freePort()

  const API_KEYS = [{ name: 'bench', key: KEY, spaces: { '*': 'write' }, upstreams: ['*'] }]
  const options = workerOptions(root, { API_KEYS, ...settings })
  const worker = new Runtime({
    ...options,
    inspectorPort,
    handleRuntimeStdio: (out, errors) => [out.resume(), errors.resume()],
  })
  const { origin } = await worker.ready
  const socket = new WebSocket(
    `ws://127.0.0.1:${inspectorPort}/core:user:${options.workers[0].name}`,
  )
  await once(socket, 'open')
  socket.on('error', () => {})
  const waiting = new Map()
  socket.on('message', (data) => {
    const { id, result } = JSON.parse(data)
    waiting.get(id)?.(result)
  })
  const inspect = (method, params) =>
    new Promise((resolve) => {
      const id = waiting.size + 1
      waiting.set(id, resolve)
      socket.send(JSON.stringify({ id, method, params }))
    })

  return {
    origin,
    inspect,
    ask: clientOf({ url: origin, key: KEY }),
    /** The heap in use, in MB. With `collect: false`, garbage counts too. */
    async heap({ collect = true } = {}) {
      if (collect) {
        // Taking a snapshot forces a garbage collection.
        await inspect('HeapProfiler.takeHeapSnapshot')
      }
      return (await inspect('Runtime.getHeapUsage')).usedSize / 1e6
    },
    async stop() {
      socket.close()
      await worker.dispose()
    },
  }
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await new Promise((closed) => probe.close(closed))
  return port
}
