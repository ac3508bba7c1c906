import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { version } from '../../../package.json'
import { ExactNumber } from '../../engine/core/number'
import { Problem, type ProblemCode } from '../../engine/core/problem'
import { isContainer, isObject, mapMembers, type Value } from '../../engine/core/value'
import { writeJson } from '../../engine/formats/json'
import type { Diagnostic } from '../../engine/lint/lint'
import { checkOptions } from '../../engine/pipeline/options'
import { convert, validate } from './convert-tools'
import { memoryList, memoryLoad, memoryPatch, memoryWrite } from './memory-tools'
import type { Caller, Tool } from './tool'

const TOOLS = [convert, validate, memoryList, memoryLoad, memoryWrite, memoryPatch]

const SCHEMAS = new Map(TOOLS.map(({ input }) => [input, z.object(input)]))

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
  const server = new McpServer({ name: 'toon-edge', version }, { instructions: spacesOf(caller) })
  for (const tool of TOOLS) {
    const annotations = { readOnlyHint: tool.readOnly, openWorldHint: false }
    server.registerTool(
      tool.name,
      {
        description: tool.description,
        inputSchema: describedOnly(SCHEMAS.get(tool.input)!),
        annotations,
      },
      (args) => call(tool, args, caller),
    )
  }
  return server
}

async function call(
  tool: Tool,
  args: object,
  caller: Caller,
): Promise<{ content: { type: 'text'; text: string }[]; isError?: true }> {
  try {
    // Models fill in options that they do not mean to use.
    const isUnset = ([name, value]: [string, unknown]): boolean =>
      name !== 'data' &&
      (value === null ||
        value === '' ||
        value === false ||
        (Array.isArray(value) && value.length === 0))
    const texts = await tool.run(
      checkOptions(
        SCHEMAS.get(tool.input)!,
        Object.fromEntries(Object.entries(args).filter((entry) => !isUnset(entry))),
      ),
      caller,
    )
    return { content: texts.map((text) => ({ type: 'text', text })) }
  } catch (error) {
    if (!(error instanceof Problem)) {
      throw error
    }
    const { line, column, diagnostics = [] } = error.facts
    const faults = (diagnostics as Diagnostic[])
      .slice(1, 20)
      .map((fault) => `\nLine ${fault.line}: ${fault.message}`)
    const hint = error.facts.hint ?? hintFor(error, tool, caller)
    const text = `${error.code}: ${error.message}${line ? ` (line ${line}, column ${column})` : ''}${faults.join('')}\nHint: ${hint}`
    return { content: [{ type: 'text', text }], isError: true }
  }
}

/** The usual hints speak of routes and headers, which a model cannot use. */
function hintFor({ code, hint }: Problem, { name, input }: Tool, caller: Caller): string {
  const hints: Partial<Record<ProblemCode, string>> = {
    'invalid-option': `${name} takes ${Object.keys(input).join(', ')}.${'space' in input ? ` ${spacesOf(caller)}` : ''}`,
    forbidden: spacesOf(caller),
    'no-such-document': 'Call memory_list to see the documents.',
    'invalid-document': 'Mend these faults, or add repair="safe".',
    'invalid-toon': 'Mend these faults, or add repair="safe".',
    'stale-write': 'Call memory_load with `doc`, and send the version that it gives.',
  }
  return hints[code] ?? hint
}

function spacesOf({ key }: Caller): string {
  const spaces = Object.entries(key?.spaces ?? {}).map(([name, right]) => `${name} (${right})`)
  return `Memory spaces that you may use, where * is a wildcard: ${spaces.join(', ') || 'none'}.`
}

/** The SDK lists this schema but lets all arguments through, so that a mistaken one gets our hint. */
function describedOnly(schema: z.ZodObject): z.ZodObject {
  const standard = {
    ...schema['~standard'],
    validate: (value: unknown) => ({ value: value ?? {} }),
  }
  return { '~standard': standard } as unknown as z.ZodObject
}

/** The SDK holds numbers as doubles. So data given as JSON becomes its exact text, and any other big number a string. */
function withExactPayloads(value: Value, key?: string, parentKey?: string): Value {
  if (value instanceof ExactNumber) {
    return value.text
  }
  if (!isContainer(value)) {
    return value
  }
  if (parentKey === 'arguments' && (key === 'data' || key === 'patch')) {
    return writeJson(value)
  }
  return mapMembers(value, (member, name) =>
    withExactPayloads(member, name, isObject(value) ? key : undefined),
  )
}
