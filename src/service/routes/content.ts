import type { RouteConfig } from '@hono/zod-openapi'
import * as z from 'zod'
import {
  FORMAT_NAMES,
  type FormatName,
  formatNamed,
  INPUT_FORMAT_NAMES,
} from '../../engine/formats/formats'
import { ANSWER_HEADERS } from '../../http/savings'
import type { Contract } from '../request/route'

// The pieces of OpenAPI that several contracts share.

type Answer = RouteConfig['responses'][string]
type RequestBody = Contract<z.ZodRawShape>['body']

/** A body or header that is plain text. */
export const text = { schema: { type: 'string' } } as const

const diagnostic = z
  .object({
    code: z.string().describe('See docs/diagnostics.md.'),
    severity: z.enum(['error', 'warning']),
    line: z.int(),
    column: z.int(),
    path: z.string().optional().describe("For the code `schema`: the value's dotted path."),
    message: z.string(),
    fix: z.enum(['safe', 'assumed']).nullable(),
    remedy: z.string().optional().describe('What the fix does, or assumes.'),
  })
  .meta({ id: 'Diagnostic' })

export const diagnostics = z.array(diagnostic).describe('At most 100.')

/** A viewer or a generated client picks the first media type, so `usual` leads. */
function contentOf(formats: FormatName[], usual: FormatName): Record<string, { schema: object }> {
  const types = [usual, ...formats].flatMap((name) => formatNamed(name).mediaTypes)
  return Object.fromEntries(
    types.map((type) => [type, type === 'application/json' ? { schema: {} } : text]),
  )
}

/** A request body in any of the formats. */
export function dataBody(
  description: string,
  formats = INPUT_FORMAT_NAMES,
  usual: FormatName = 'json',
): RequestBody {
  const content = { ...contentOf(formats, usual), 'text/plain': text }
  return { description, required: true, content }
}

/** As `dataBody` with TOON first, or an upload with a JSON Schema beside the document. */
export function dataBodyWithSchema(description: string, formats?: FormatName[]): RequestBody {
  const upload = z.object({
    file: z.string().meta({ format: 'binary', description: 'The document.' }),
    schema: z
      .string()
      .optional()
      .describe('A JSON Schema of draft 7 or 2020-12, as a file or a field.'),
  })
  const body = dataBody(description, formats, 'toon')
  return { ...body, content: { ...body?.content, 'multipart/form-data': { schema: upload } } }
}

/** A request body that must be JSON. */
export function jsonBody(schema: z.ZodType): RequestBody {
  return { required: true, content: { 'application/json': { schema } } }
}

/** A response in any format, with the savings headers. */
export function dataAnswer(description: string, usual: FormatName = 'toon'): Answer {
  const headers = Object.entries(ANSWER_HEADERS).map(([name, about]) => [
    name,
    { description: about, ...text },
  ])
  return {
    description,
    headers: Object.fromEntries(headers),
    content: contentOf(FORMAT_NAMES, usual),
  }
}

/** A JSON response. `others` lists the media types that it can also come in. */
export function jsonAnswer(
  description: string,
  schema: z.ZodType,
  others: Record<string, typeof text> = {},
): Answer {
  return { description, content: { 'application/json': { schema }, ...others } }
}
