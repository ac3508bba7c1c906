import { digestOfJson } from '../../engine/core/digest'
import { Problem } from '../../engine/core/problem'
import type { ApiKey } from '../settings/settings'
import type { Change, Write } from './change'
import type { Written } from './storage/batch'
import { storageFailed } from './storage/bucket'
import { type Address, documentKey } from './storage/names'

export type Reply = { written: Written } | { refused: ConstructorParameters<typeof Problem> }

interface Stub {
  submit(address: Address, write: Write): Promise<Reply>
}

export interface Conditions {
  ifMatch?: string
  ifNoneMatch?: string
  idempotencyKey?: string
}

export function writeBy(
  key: Pick<ApiKey, 'id' | 'name'>,
  change: Change,
  { idempotencyKey, ...conditions }: Conditions = {},
): Write {
  const digest = (...parts: unknown[]): string => digestOfJson(parts, 32)
  const idempotency = idempotencyKey
    ? { id: digest(key.id, idempotencyKey), request: digest(change) }
    : undefined
  return { change, by: key.name, ...conditions, idempotency }
}

export async function submit(
  writers: DurableObjectNamespace,
  address: Address,
  write: Write,
): Promise<Written> {
  let reply: Reply
  try {
    reply = await (writers.getByName(documentKey(address)) as unknown as Stub).submit(
      address,
      write,
    )
  } catch {
    throw storageFailed()
  }
  if ('refused' in reply) {
    throw new Problem(...reply.refused)
  }
  return reply.written
}
