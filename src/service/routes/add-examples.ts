import type { Value } from '../../engine/core/value'
import { viewOf } from '../../engine/pipeline/options'
import { render } from '../../engine/pipeline/render'
import { reportSource } from '../../engine/pipeline/source'
import { negotiate } from '../../http/negotiation'
import { EXAMPLES, type Example } from './examples'

/** The parts of an OpenAPI operation that an example touches. */
export interface Operation {
  operationId: string
  description?: string
  parameters?: { name: string; example?: unknown }[]
  requestBody?: { content: Record<string, { example?: unknown }> }
}

/** Puts an operation's example into its description, parameters and body. */
export function addExample(operation: Operation): void {
  const example = EXAMPLES[operation.operationId]
  if (!example) {
    return
  }
  const paragraphs = [operation.description, `**Example.** ${example.lesson}`]
  operation.description = paragraphs.filter(Boolean).join('\n\n')
  for (const parameter of operation.parameters ?? []) {
    parameter.example = example.parameters?.[parameter.name]
  }
  for (const [mediaType, media] of Object.entries(operation.requestBody?.content ?? {})) {
    media.example = bodyAs(mediaType, example)
  }
}

function bodyAs(mediaType: string, { data, text, bodies }: Example): unknown {
  // An upload needs a file, which no example can choose.
  if (mediaType === 'multipart/form-data') {
    return undefined
  }
  if (data === undefined) {
    return text ?? bodies?.[mediaType]
  }
  if (mediaType === 'application/json') {
    return data
  }
  return written(data, mediaType === 'text/plain' ? 'application/toon' : mediaType)
}

function written(data: Value, mediaType: string): string {
  const view = viewOf({ tokens: false }, negotiate(mediaType, undefined, 'toon'))
  return render(reportSource(data), view).text
}
