import type { LoadedDocument } from './content'
import { loadDocument } from './documents'
import { loadRevision } from './history'
import type { Bucket } from './storage/bucket'
import { versionOf } from './storage/etag'
import type { Address } from './storage/layout'

/**
 * A document, current or at an earlier revision, with the version that a write can be conditional
 * on.
 */
export async function readDocument(
  bucket: Bucket,
  address: Address,
  revision?: number,
): Promise<LoadedDocument & { version: string }> {
  const loaded = revision
    ? await loadRevision(bucket, address, revision)
    : await loadDocument(bucket, address)
  return { ...loaded, version: versionOf(loaded.revision, loaded.content.etag) }
}
