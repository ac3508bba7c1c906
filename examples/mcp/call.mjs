// Stands in for an agent: calls one MCP tool, and prints the text that a model would read.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

const USAGE = `Usage: node examples/mcp/call.mjs TOOL [JSON] -- COMMAND [ARGUMENT...]
       node examples/mcp/call.mjs TOOL [JSON] -- URL

JSON holds the tool's arguments. TOON_EDGE_KEY, if set, is sent to the URL.`

const words = process.argv.slice(2)
const separator = words.indexOf('--')
const [name, json = '{}'] = words.slice(0, separator)
const server = words.slice(separator + 1)
if (separator < 1 || server.length === 0) {
  console.error(USAGE)
  process.exit(2)
}

const client = new Client({ name: 'example-agent', version: '1.0.0' })
try {
  const toolArguments = JSON.parse(json)
  await client.connect(transportFor(server))
  const { content, isError } = await client.callTool({ name, arguments: toolArguments })
  for (const { text } of content) {
    console.log(text)
  }
  process.exitCode = isError ? 1 : 0
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
} finally {
  await client.close()
}

function transportFor([command, ...args]) {
  if (!/^https?:/.test(command)) {
    return new StdioClientTransport({ command, args })
  }
  const key = process.env.TOON_EDGE_KEY
  const headers = key ? { authorization: `Bearer ${key}` } : {}
  return new StreamableHTTPClientTransport(new URL(command), { requestInit: { headers } })
}
