import { digestOfJson } from '../core/digest'
import { Problem } from '../core/problem'
import type { ApiKey } from '../settings/settings'
import type { Written } from './batch'
import { storageFailed } from './bucket'
import type { Change, Write } from './change'
import { type Address, documentKey } from './names'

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
  const idempotency = idempotencyKey ? { id: digest(key.id, idempotencyKey), request: digest(change) } : undefined
  return { change, by: key.name, ...conditions, idempotency }
}

export async function submit(writers: DurableObjectNamespace, address: Address, write: Write): Promise<Written> {
  let reply: Reply
  try {
    reply = await (writers.getByName(documentKey(address)) as unknown as Stub).submit(address, write)
  } catch {
    throw storageFailed()
  }
  if ('refused' in reply) throw new Problem(...reply.refused)
  return reply.written
}
