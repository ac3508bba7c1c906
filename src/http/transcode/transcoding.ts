import * as z from 'zod'
import { digestOfJson } from '../../engine/core/digest'
import { assertCompiles } from '../../engine/jq/jq'
import { sliceOptions, type ViewOptions, viewOf, viewOptions } from '../../engine/pipeline/options'
import type { ShapingRule } from '../../engine/pipeline/shaping-rule'
import type { View } from '../../engine/pipeline/view'
import { forbidsTransform } from '../headers'
import { namesToon, negotiate } from '../negotiation'
import { readQuery } from '../query'
import { type Cursor, cursorToJson, readCursor, sliceForPart } from './pagination'

/** How a response is to be transcoded. It is settled before the request is sent on. */
export interface Transcoding {
  view: View
  /** The defaults, the rule's options and the caller's, merged. */
  options: ViewOptions
  /** Set when the request follows a `next` link into the middle of a page. */
  cursor: Cursor | undefined
  /** The caller's own `toon.` options, without the prefix. */
  callerOptions: URLSearchParams
  /** A slice that does not fit is the caller's mistake only if the caller asked for it. */
  callerSliced: boolean
  /** Tells this variant's ETag from every other's. */
  variant: string
  /** Why the response is to go out as it is, after all. */
  skip: 'rule' | undefined
}

const VARIANT_LENGTH = 10

const schema = z.object({ ...viewOptions, rest: z.string().optional() })

/** The transcoding that a request or its rule asks for; undefined if neither asks for any. */
export function chooseTranscoding(
  callerOptions: URLSearchParams,
  requestHeaders: Headers,
  rule?: ShapingRule,
  defaults: ViewOptions = {},
): Transcoding | undefined {
  const { match: _match, skip = false, ...fromRule } = rule ?? {}
  const accept = requestHeaders.get('accept') ?? undefined
  const asksForToon = namesToon(accept)
  const isAskedByRule = rule && !skip && !forbidsTransform(requestHeaders)
  if (callerOptions.size === 0 && !asksForToon && !isAskedByRule) {
    return undefined
  }
  const { rest, ...fromCaller } = readQuery(schema, callerOptions)
  // Before the request is sent on: after a write, it would be too late to refuse.
  if (fromCaller.jq !== undefined) {
    assertCompiles(fromCaller.jq)
  }
  const cursor = rest === undefined ? undefined : readCursor(rest)
  const options = { ...defaults, ...fromRule, ...fromCaller }

  // A rule only gives defaults, so an Accept that names TOON outranks its format.
  const defaultFormat = asksForToon ? undefined : (options.format ?? 'auto')
  const bestRank = negotiate(accept, fromCaller.format ?? defaultFormat, 'toon').slice(0, 1)
  const mediaTypes = bestRank[0]?.map(({ mediaType }) => mediaType)
  const view = viewOf(options, bestRank)
  return {
    view: cursor ? { ...view, slice: sliceForPart(view.slice, cursor) } : view,
    options,
    cursor,
    callerOptions,
    callerSliced: Object.keys(fromCaller).some(mayNotFitData),
    variant: digestOfJson([options, cursor && cursorToJson(cursor), mediaTypes], VARIANT_LENGTH),
    skip: skip ? 'rule' : undefined,
  }
}

/** Whether an option can fail on some data, as `fields` does when it names no field. */
function mayNotFitData(option: string): boolean {
  return option === 'format' || (option in sliceOptions && option !== 'pack' && option !== 'keep')
}
