import { z } from 'zod'
import { escapeSegment, parsePath } from '../../engine/core/path'
import { Problem } from '../../engine/core/problem'
import type { ViewOptions } from '../../engine/pipeline/options'
import { isIndex } from '../../engine/slice/cell'
import type { Omission } from '../../engine/slice/cut'

// A budget can cut several arrays of one page. Nothing is stored, so `toon.rest` in each link carries what is left to
// visit. The caller's own options stay in the link as they were.

/** A path of null stands for the rows that the caller's own options choose. */
const stop = z.tuple([z.string().nullable(), z.int().min(0)])

/** This part's path and the offset first asked for, and then the parts still to come. */
const schema = z.tuple([stop], stop)

export type Rest = z.output<typeof schema>

export interface NextPart {
  offset: number
  /** Undefined when the offset alone says it all. */
  rest: string | undefined
}

export function readRest(text: string): Rest {
  try {
    return schema.parse(JSON.parse(text))
  } catch {
    throw new Problem('invalid-option', 'The option "rest" is not as a Link header gave it.', {
      hint: 'Follow the link unchanged.',
    })
  }
}

/** The options that give this part, from those that gave the page's first. */
export function optionsForPart(first: ViewOptions, [[path, start]]: Rest): ViewOptions {
  const { where: _where, sort: _sort, limit, fields, ...others } = first
  if (path === null) {
    return {
      ...first,
      limit: limit === undefined ? undefined : Math.max(limit - ((first.offset ?? 0) - start), 0),
    }
  }
  const below = parsePath(path).slice(parsePath(first.path ?? '').length)
  const lead = below.flatMap((key) => (isIndex(key) ? [] : `${escapeSegment(key)}.`)).join('')
  const inner = fields
    ?.filter((field) => field.startsWith(lead))
    .map((field) => field.slice(lead.length))
  return { ...others, path, fields: inner?.length ? inner : undefined }
}

/** Inner cuts come first, so that a row is finished before the next begins. */
export function nextPart(
  first: ViewOptions,
  rest: Rest | undefined,
  omitted: Omission[],
): NextPart | undefined {
  const [[, start], ...pending] = rest ?? [[null, first.offset ?? 0]]
  const depthOf = (path: string): number => parsePath(path).length
  const cuts = omitted
    .toSorted((a, b) => depthOf(b.path) - depthOf(a.path))
    .map(({ path, next_offset }): Rest[0] => [
      depthOf(path) === depthOf(first.path ?? '') ? null : path,
      next_offset,
    ])
  const [next, ...later] = [...cuts, ...pending]
  if (!next) {
    return undefined
  }
  const isPlain = next[0] === null && later.length === 0 && first.limit === undefined
  return {
    offset: next[1],
    rest: isPlain ? undefined : JSON.stringify([[next[0], start], ...later]),
  }
}
