// A help desk as a stdio MCP server, for trying `toon-edge mcp`. Like most servers, it returns
// indented JSON. Its data is made up.
import { readFileSync } from 'node:fs'
import { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'

const CLOSED_TICKET_COUNT = 400

const openTickets = JSON.parse(readFileSync(new URL('../tickets.json', import.meta.url), 'utf8'))

const closedTickets = Array.from({ length: CLOSED_TICKET_COUNT }, (_, index) => ({
  ...openTickets[index % openTickets.length],
  id: 1000 + index,
  status: 'closed',
  hours_to_close: 1 + ((index * 37) % 401),
}))

const server = new McpServer({ name: 'help-desk', version: '1.0.0' })
addTool('list_open_tickets', 'Lists the open support tickets.', openTickets)
addTool('list_closed_tickets', 'Lists every closed support ticket.', closedTickets)
await server.connect(new StdioServerTransport())

function addTool(name, description, data) {
  const content = [{ type: 'text', text: JSON.stringify(data, null, 2) }]
  server.registerTool(name, { description }, () => ({ content }))
}
