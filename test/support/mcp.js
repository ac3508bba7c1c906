import { once } from 'node:events'
import { serve } from '@hono/node-server'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { customers } from '../../bench/data.mjs'
import { unpack } from '../../src/engine/pack/unpack'
import { readSource } from '../../src/engine/pipeline/source'

export const UNKNOWN_HANDLE = `res_${'0'.repeat(24)}`

export const textOf = ({ content }) => content[0].text
export const dataOf = (result) => unpack(readSource(textOf(result)).value)
export const handleIn = (text) => /res_[\da-f]{24}/.exec(text)?.[0]

function customerServer() {
  const server = new McpServer({ name: 'customers', version: '1' })
  const inputSchema = z.object({ count: z.number() })
  const block = (value) => ({ type: 'text', text: JSON.stringify(value, null, 2) })
  server.registerTool('list_customers', { inputSchema }, ({ count }) => ({
    content: [block(customers(count))],
  }))
  server.registerTool('list_rows', { inputSchema }, ({ count }) => ({
    content: customers(count).map(block),
  }))
  server.registerTool('delete_customers', {}, () => ({ content: [block('deleted')] }))
  return server
}

/** A real MCP server on loopback, which answers in JSON at `/json` and in events at `/sse`. */
export async function startCustomerServer() {
  const handlers = {
    '/json': createMcpHandler(customerServer, { responseMode: 'json' }),
    '/sse': createMcpHandler(customerServer, { responseMode: 'sse' }),
  }
  const server = serve({
    fetch: (request) =>
      handlers[new URL(request.url).pathname]?.fetch(request) ??
      new Response(null, { status: 404 }),
    port: 0,
    hostname: '127.0.0.1',
    overrideGlobalObjects: false,
  })
  await once(server, 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.closeAllConnections()
      server.close()
    },
  }
}
