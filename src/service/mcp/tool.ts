import type * as z from 'zod'
import type { Value } from '../../engine/core/value'
import { renderCheapest } from '../../engine/pipeline/cheapest'
import type { Options } from '../../engine/pipeline/options'
import type { Rendered } from '../../engine/pipeline/render'
import { reportSource } from '../../engine/pipeline/source'
import type { Bucket } from '../memory/storage/bucket'
import type { ApiKey } from '../settings/settings'

/** The key that a tool is called with, and the storage that it may need. */
export interface Caller {
  key: ApiKey | undefined
  bucket: Bucket
  writers: DurableObjectNamespace
  indexes: DurableObjectNamespace
}

/** An MCP tool. `input` both checks its arguments and describes them to the model. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string
  description: string
  readOnly: boolean
  input: Shape
  /** A shorter JSON Schema to list in place of the one that `input` gives. */
  listedInput?: object
  /** Gives the answer, then any remarks that HTTP would put in headers. */
  run(args: Options<Shape>, caller: Caller): string[] | Promise<string[]>
}

/** Types `run` from `input`, then erases that type so that tools can share a list. */
export const tool = <Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool =>
  definition as unknown as Tool

/** The text, followed by a note if there is anything that the model should know about it. */
export function withRemarks({ text, notes, unknownFields }: Rendered, ...more: string[]): string[] {
  const remarks = [...more, ...notes]
  if (unknownFields.length > 0) {
    remarks.push(`no row has ${unknownFields.join(', ')}`)
  }
  return remarks.length > 0 ? [text, `Note: ${remarks.join('; ')}`] : [text]
}

/** A tool's answer that holds a report, in the form with the fewest tokens. */
export function reportAnswer(report: Value): string[] {
  return [renderCheapest(reportSource(report), {}).text]
}
