import { z } from 'zod'
import { digestOfJson } from '../../engine/core/digest'
import { sliceOptions, type ViewOptions, viewOf, viewOptions } from '../../engine/pipeline/options'
import type { ShapingRule } from '../../engine/pipeline/shaping-rule'
import type { View } from '../../engine/pipeline/view'
import { namesToon, negotiate } from '../negotiation'
import { readQuery } from '../query'
import { optionsForPart, type Rest, readRest } from './rest'

export const PREFIX = 'toon.'

/** What a request asks of its answer, settled before anything is sent on. */
export interface Plan {
  view: View
  /** Those of the page's first part, and where in the page this part stands. */
  options: ViewOptions
  rest: Rest | undefined
  /** The caller's own `toon.` options, without the prefix. */
  given: URLSearchParams
  /** A slice that does not fit is the caller's mistake only if the caller asked for it. */
  callerSliced: boolean
  /** Tells this variant's ETag from every other's. */
  variant: string
  skip: boolean
}

export interface SplitQuery {
  /** Byte for byte as sent, without the `?`. */
  theirs: string
  ours: URLSearchParams
}

const schema = z.object({ ...viewOptions, rest: z.string().optional() })

export function splitQuery(search: string): SplitQuery {
  const ours = new URLSearchParams()
  const theirs = search
    .slice(1)
    .split('&')
    .filter((pair) => {
      const [[name = '', value = ''] = []] = new URLSearchParams(pair)
      if (name.startsWith(PREFIX)) {
        ours.append(name.slice(PREFIX.length), value)
      }
      return !name.startsWith(PREFIX)
    })
  return { theirs: theirs.join('&'), ours }
}

/** Undefined when nothing asks for transcoding: the answer then goes out untouched. */
export function planOf(
  given: URLSearchParams,
  accept: string | undefined,
  rule?: ShapingRule,
  defaults: ViewOptions = {},
): Plan | undefined {
  const { match: _match, skip = false, ...ruled } = rule ?? {}
  const asksForToon = namesToon(accept)
  if (given.size === 0 && !asksForToon && (!rule || skip)) {
    return undefined
  }
  const { rest: restText, ...own } = readQuery(schema, given)
  const rest = restText === undefined ? undefined : readRest(restText)
  const options = { ...defaults, ...ruled, ...own }
  // A rule only gives defaults, so an Accept that names TOON outranks its format.
  const format = own.format ?? (asksForToon ? undefined : (options.format ?? 'auto'))
  const offers = negotiate(accept, format, 'toon').slice(0, 1)
  return {
    view: viewOf(rest ? optionsForPart(options, rest) : options, offers),
    rest,
    options,
    given,
    callerSliced: Object.keys(own).some(
      (name) => name === 'format' || (name in sliceOptions && name !== 'pack'),
    ),
    variant: digestOfJson([options, rest, offers[0]?.map(({ mediaType }) => mediaType)], 10),
    skip,
  }
}
