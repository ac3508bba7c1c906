import type { Value } from '../core/value'
import type { Notes } from '../formats/format'
import type { AppContext } from '../http/context'
import { negotiate } from '../http/negotiation'
import { respond } from '../http/respond'
import { outputOptions, type ViewOptions, viewOf } from '../pipeline/options'
import { render } from '../pipeline/render'

export const PRIVATE = { 'Cache-Control': 'private, no-cache' }

export const reportOptions = { format: outputOptions.format }

/** A report is JSON unless another format is asked for. */
export function respondReport(
  c: AppContext,
  report: Value,
  { format }: Pick<ViewOptions, 'format'>,
  headers: Record<string, string> = PRIVATE,
  notes: Notes = [],
): Response {
  const view = viewOf({ tokens: false }, negotiate(c.req.header('accept'), format, 'json'))
  return respond(c.req.raw, render({ value: report, format: 'json', notes, baseline: () => 0 }, view), headers)
}
