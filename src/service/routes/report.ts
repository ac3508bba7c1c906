import type { Value } from '../../engine/core/value'
import type { Notes } from '../../engine/formats/format'
import { outputOptions, type ViewOptions, viewOf } from '../../engine/pipeline/options'
import { render } from '../../engine/pipeline/render'
import { reportSource } from '../../engine/pipeline/source'
import { negotiate } from '../../http/negotiation'
import { respond } from '../../http/respond'
import type { AppContext } from '../request/context'

/** Headers that keep a response out of shared caches. */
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
  return respond(c.req.raw, render(reportSource(report, notes), view), headers)
}
