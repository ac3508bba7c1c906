import { createHash } from 'node:crypto'

/** A name for some options or a request. ETags and stored receipts hold these, so they must not change. */
export function digestOfJson(parts: unknown[], length: number): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, length)
}
