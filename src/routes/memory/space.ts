import type { z } from 'zod'
import { Problem } from '../../core/problem'
import { withoutBom } from '../../core/text'
import { isObject } from '../../core/value'
import { readJson } from '../../formats/json'
import { assertRight, requireKey } from '../../http/access'
import { readBody } from '../../http/body'
import type { AppContext } from '../../http/context'
import { type Bucket, patient } from '../../memory/bucket'
import { type Address, addressOf, checkSpace } from '../../memory/names'
import { checkOptions } from '../../pipeline/options'

// What the memory routes share.

export const MEMORY = { tag: 'Memory', access: 'key' } as const

/** The space in the path, once the key is known to have this right to it. */
export function openSpace(c: AppContext, right: 'read' | 'write'): { space: string; bucket: Bucket } {
  const space = checkSpace(c.req.param('space') ?? '')
  assertRight(requireKey(c), space, right)
  return { space, bucket: patient(c.env.MEMORY) }
}

export function openDocument(c: AppContext, right: 'read' | 'write'): { address: Address; bucket: Bucket } {
  const { space, bucket } = openSpace(c, right)
  return { address: addressOf(space, c.req.param('doc') ?? ''), bucket }
}

/** A JSON object as a route's arguments. */
export async function readArguments<Schema extends z.ZodObject>(
  c: AppContext,
  schema: Schema,
): Promise<z.output<Schema>> {
  const given = readJson(withoutBom((await readBody(c.req.raw)).text))
  if (!isObject(given)) throw new Problem('invalid-option', 'The body must be a JSON object.')
  return checkOptions(schema, given)
}
