import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import * as z from 'zod'
import { version } from '../../../package.json'
import { ExactNumber } from '../../engine/core/number'
import { Problem } from '../../engine/core/problem'
import { isContainer, isObject, mapMembers, type Value } from '../../engine/core/value'
import { writeJson } from '../../engine/formats/json'
import { checkOptions } from '../../engine/pipeline/options'
import { withoutBlanks } from '../../engine/tool-results/mcp/own-responses'
import { convert, validate } from './convert-tools'
import { describeSpaces, errorText } from './error-text'
import { memorySearch } from './memory-search'
import { memoryList, memoryLoad, memoryPatch, memoryWrite } from './memory-tools'
import { toonQuery } from './query-tool'
import type { Caller, Tool } from './tool'

const TOOLS = [
  convert,
  validate,
  memoryList,
  memorySearch,
  memoryLoad,
  memoryWrite,
  memoryPatch,
  toonQuery,
]

/** Schemas are built once, although a server is built for each request. */
const TOOLS_WITH_SCHEMAS = TOOLS.map((tool) => ({ tool, schema: z.object(tool.input) }))

type ToolResult = { content: { type: 'text'; text: string }[]; isError?: true }

/** Stateless: each request gets a server of its own, which knows that request's key. */
export function serveMcp(
  request: Request,
  message: Value | undefined,
  caller: Caller,
): Promise<Response> {
  const handler = createMcpHandler(() => serverFor(caller))
  return handler.fetch(request, {
    parsedBody: message === undefined ? undefined : withExactPayloads(message),
  })
}

function serverFor(caller: Caller): McpServer {
  const instructions = describeSpaces(caller)
  // The list never changes, and a stateless server could not say so if it did.
  const capabilities = { tools: { listChanged: false } }
  const server = new McpServer({ name: 'toon-edge', version }, { instructions, capabilities })
  for (const { tool, schema } of TOOLS_WITH_SCHEMAS) {
    const listing = {
      description: tool.description,
      inputSchema: withoutValidation(schema, tool.listedInput),
      annotations: { readOnlyHint: tool.readOnly, openWorldHint: false },
    }
    server.registerTool(tool.name, listing, (args) => callTool(tool, schema, args, caller))
  }
  return server
}

async function callTool(
  tool: Tool,
  schema: z.ZodObject,
  args: object,
  caller: Caller,
): Promise<ToolResult> {
  try {
    const options = checkOptions(schema, withoutBlanks(args))
    const texts = await tool.run(options, caller)
    return { content: texts.map((text) => ({ type: 'text', text })) }
  } catch (error) {
    if (!(error instanceof Problem)) {
      throw error
    }
    return { content: [{ type: 'text', text: errorText(error, tool, caller) }], isError: true }
  }
}

/**
 * The SDK lists this schema but lets all arguments through, so that a mistaken one gets our hint.
 */
function withoutValidation(schema: z.ZodObject, listed: object | undefined): z.ZodObject {
  const standard = {
    ...schema['~standard'],
    ...(listed && { jsonSchema: { input: () => listed, output: () => listed } }),
    validate: (value: unknown) => ({ value: value ?? {} }),
  }
  return { '~standard': standard } as unknown as z.ZodObject
}

/**
 * The SDK holds numbers as doubles, which would round big ones. So the arguments `data`,
 * `patch` and `schema` become their exact JSON text, and any other big number becomes a string.
 */
function withExactPayloads(value: Value, key?: string, parentKey?: string): Value {
  if (value instanceof ExactNumber) {
    return value.text
  }
  if (!isContainer(value)) {
    return value
  }
  if (parentKey === 'arguments' && (key === 'data' || key === 'patch' || key === 'schema')) {
    return writeJson(value)
  }
  return mapMembers(value, (member, name) =>
    withExactPayloads(member, name, isObject(value) ? key : undefined),
  )
}
