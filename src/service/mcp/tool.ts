import type { z } from 'zod'
import type { Value } from '../../engine/core/value'
import { renderCheapest } from '../../engine/pipeline/cheapest'
import type { Options } from '../../engine/pipeline/options'
import type { Rendered } from '../../engine/pipeline/render'
import type { Bucket } from '../memory/storage/bucket'
import type { ApiKey } from '../settings/settings'

export interface Caller {
  key: ApiKey | undefined
  bucket: Bucket
  writers: DurableObjectNamespace
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string
  description: string
  readOnly: boolean
  input: Shape
  /** The answer, and then any remarks on it. A model sees no headers, so what they would say is said here. */
  run(args: Options<Shape>, caller: Caller): string[] | Promise<string[]>
}

export const tool = <Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool =>
  definition as unknown as Tool

export function withRemarks({ text, notes, unknownFields }: Rendered, ...more: string[]): string[] {
  const remarks = [
    ...more,
    ...notes,
    ...(unknownFields.length > 0 ? [`no row has ${unknownFields.join(', ')}`] : []),
  ]
  return remarks.length > 0 ? [text, `Note: ${remarks.join('; ')}`] : [text]
}

export function reportText(report: Value): string[] {
  return [renderCheapest({ value: report, format: 'json', notes: [], baseline: () => 0 }, {}).text]
}
