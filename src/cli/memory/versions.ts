import { createHash } from 'node:crypto'

const HASH_LENGTH = 12

/** The hash in the version that the server would give these bytes. */
export function hashOf(bytes: Uint8Array | undefined): string | undefined {
  return bytes && createHash('md5').update(bytes).digest('hex').slice(0, HASH_LENGTH)
}

/** A version, such as `3-9f86d081884c`, is a revision and a hash. */
export function hashIn(version: string | undefined): string | undefined {
  return version?.slice(-HASH_LENGTH)
}

export function revisionIn(version: string): number {
  return Number.parseInt(version, 10)
}
