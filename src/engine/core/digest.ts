import { createHash } from 'node:crypto'

/** A short hash of JSON values. ETags and stored receipts hold these, so it must not change. */
export function digestOfJson(parts: unknown[], length: number): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, length)
}
