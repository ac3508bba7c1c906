import * as z from 'zod'
import { Problem } from '../../../engine/core/problem'
import { withoutBom } from '../../../engine/core/text'
import { isObject } from '../../../engine/core/value'
import { readJson } from '../../../engine/formats/json'
import { checkOptions } from '../../../engine/pipeline/options'
import { readBody } from '../../../http/body'
import { leaseOf } from '../../../http/capacity'
import { type Bucket, openBucket } from '../../memory/storage/bucket'
import { type Address, addressOf, checkSpace } from '../../memory/storage/layout'
import { assertRight, requireKey } from '../../request/access'
import type { AppContext } from '../../request/context'

// What the memory routes share.

export const MEMORY = { tag: 'Memory', access: 'key' } as const

export const nextCursor = z.string().nullable().describe('Null on the last page.')

/** The space in the path, once the key is known to have this right to it. */
export function openSpace(
  c: AppContext,
  right: 'read' | 'write',
): { space: string; bucket: Bucket } {
  const space = checkSpace(c.req.param('space') ?? '')
  assertRight(requireKey(c), space, right)
  return { space, bucket: openBucket(c.env.MEMORY, leaseOf(c.req.raw)) }
}

/** The document in the path, once the key is known to have this right to its space. */
export function openDocument(
  c: AppContext,
  right: 'read' | 'write',
): { address: Address; bucket: Bucket } {
  const { space, bucket } = openSpace(c, right)
  return { address: addressOf(space, c.req.param('doc') ?? ''), bucket }
}

/** A JSON object as a route's arguments. */
export async function readArguments<Schema extends z.ZodObject>(
  c: AppContext,
  schema: Schema,
): Promise<z.output<Schema>> {
  const given = readJson(withoutBom((await readBody(c.req.raw)).text))
  if (!isObject(given)) {
    throw new Problem('invalid-option', 'The body must be a JSON object.')
  }
  return checkOptions(schema, given)
}
