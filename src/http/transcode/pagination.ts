import { z } from 'zod'
import { escapeSegment, parsePath } from '../../engine/core/path'
import { Problem } from '../../engine/core/problem'
import type { ViewOptions } from '../../engine/pipeline/options'
import { isIndex } from '../../engine/slice/cell'
import type { Omission } from '../../engine/slice/cut'

// A token budget can cut several arrays of one upstream page, which is then served in parts.
// Nothing is stored between requests: each `next` link carries a cursor in `toon.rest`, beside the
// caller's own options.

/** A place in a page at which a part begins. */
interface Position {
  /** The array's path; null for the rows that the caller's own options select. */
  path: string | null
  offset: number
}

/** Where a part stands in its page. Its own offset travels in `toon.offset`. */
export interface Cursor {
  /** The array that this part continues; null for the rows that the caller's options select. */
  path: string | null
  /** The offset that the caller first asked for, from which `limit` counts. */
  firstOffset: number
  /** The parts that come after this one. */
  pending: Position[]
}

/** The values of `toon.offset` and `toon.rest` in the link to the next part. */
export interface NextPart {
  offset: number
  /** Undefined when the offset alone locates the part. */
  rest: string | undefined
}

const pathAndOffset = z.tuple([z.string().nullable(), z.int().min(0)])
const cursorJson = z.tuple([pathAndOffset], pathAndOffset)

/** Reads the value of `toon.rest`. */
export function readCursor(text: string): Cursor {
  try {
    const [[path, firstOffset], ...pending] = cursorJson.parse(JSON.parse(text))
    return { path, firstOffset, pending: pending.map(([path, offset]) => ({ path, offset })) }
  } catch {
    throw new Problem('invalid-option', 'The option "rest" is not as a Link header gave it.', {
      hint: 'Follow the link unchanged.',
    })
  }
}

/** A cursor as links spell it, in pairs that keep the URL short: `[["a.b",0],[null,12]]`. */
export function cursorToJson({ path, firstOffset, pending }: Cursor): z.output<typeof cursorJson> {
  const pairs = pending.map((part): z.output<typeof pathAndOffset> => [part.path, part.offset])
  return [[path, firstOffset], ...pairs]
}

/** The options that select the cursor's part, given those of the request. */
export function optionsForPart(options: ViewOptions, { path, firstOffset }: Cursor): ViewOptions {
  if (path === null) {
    const rowsServed = (options.offset ?? 0) - firstOffset
    const limit = options.limit === undefined ? undefined : Math.max(options.limit - rowsServed, 0)
    return { ...options, limit }
  }
  // The filter, order and limit apply to the caller's rows, and not to an array inside them.
  const { where: _where, sort: _sort, limit: _limit, ...others } = options
  return { ...others, path, fields: fieldsInside(path, options) }
}

/** The part that follows a response with these omissions; undefined when the page is finished. */
export function nextPart(
  options: ViewOptions,
  cursor: Cursor | undefined,
  omitted: Omission[],
): NextPart | undefined {
  const rowsDepth = depthOf(options.path ?? '')
  // Inner arrays come first, so that a row is finished before the next begins.
  const innermostFirst = omitted.toSorted((a, b) => depthOf(b.path) - depthOf(a.path))
  const cuts = innermostFirst.map(({ path, next_offset }) => ({
    path: depthOf(path) === rowsDepth ? null : path,
    offset: next_offset,
  }))
  const [next, ...pending] = [...cuts, ...(cursor?.pending ?? [])]
  if (!next) {
    return undefined
  }
  const needsCursor = next.path !== null || pending.length > 0 || options.limit !== undefined
  if (!needsCursor) {
    return { offset: next.offset, rest: undefined }
  }
  const firstOffset = cursor?.firstOffset ?? options.offset ?? 0
  const rest = JSON.stringify(cursorToJson({ path: next.path, firstOffset, pending }))
  return { offset: next.offset, rest }
}

/** The caller's fields that lie inside the array at `path`, made relative to it. */
function fieldsInside(path: string, options: ViewOptions): string[] | undefined {
  const prefix = parsePath(path)
    .slice(depthOf(options.path ?? ''))
    .flatMap((key) => (isIndex(key) ? [] : `${escapeSegment(key)}.`))
    .join('')
  const fields = options.fields
    ?.filter((field) => field.startsWith(prefix))
    .map((field) => field.slice(prefix.length))
  return fields?.length ? fields : undefined
}

function depthOf(path: string): number {
  return parsePath(path).length
}
