import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { loadObject, type Stored } from './document'
import { noSuchDocument, type PageQuery } from './documents'
import { type Bucket, listAll } from './storage/bucket'
import {
  type Address,
  documentKey,
  revisionKey,
  revisionOfKey,
  revisionPrefix,
} from './storage/names'
import { type KnownState, loadState } from './storage/state'

export type RevisionEntry = {
  revision: number
  at: string
  by: string | null
  tokens: number | null
  deleted: boolean
}

/** Newest first. The cursor is the last revision of the page before. */
export async function listRevisions(
  bucket: Bucket,
  address: Address,
  { cursor, limit = 100 }: PageQuery,
): Promise<{ revisions: RevisionEntry[]; cursor: string | null }> {
  const { isReal } = await stateOf(bucket, address)
  const revisions: RevisionEntry[] = []
  const after = cursor ? revisionKey(address, Number(cursor)) : undefined
  for await (const { key, size, uploaded, customMetadata: facts = {} } of listAll(
    bucket,
    revisionPrefix(address),
    after,
    limit + 1,
  )) {
    const revision = revisionOfKey(key)
    if (!isReal(revision)) {
      continue
    }
    if (revisions.length === limit) {
      return { revisions, cursor: String(revisions.at(-1)!.revision) }
    }
    const tokens = facts.tokens ? Number(facts.tokens) : null
    revisions.push({
      revision,
      at: facts.at ?? uploaded.toISOString(),
      by: facts.by || null,
      tokens,
      deleted: size === 0 && !facts.md5,
    })
  }
  if (revisions.length === 0 && !cursor && !(await bucket.head(documentKey(address)))) {
    throw noSuchDocument(address.doc)
  }
  return { revisions, cursor: null }
}

/** With `orDeletion`, the revision that deleted the document reads as empty text. */
export async function loadRevision(
  bucket: Bucket,
  address: Address,
  revision: number,
  orDeletion = false,
): Promise<Stored> {
  const { isReal } = await stateOf(bucket, address)
  const stored = isReal(revision)
    ? await loadObject(bucket, revisionKey(address, revision))
    : undefined
  const isDeletion = stored?.revision === 0 && stored.content.text === ''
  if (stored && (orDeletion || !isDeletion)) {
    return { content: stored.content, revision }
  }
  const name = quoted(address.doc, 300)
  throw new Problem(
    'no-such-revision',
    isDeletion ? `Revision ${revision} deleted ${name}.` : `${name} has no revision ${revision}.`,
  )
}

function stateOf(bucket: Bucket, address: Address): Promise<KnownState> {
  return loadState(bucket, address, () => bucket.head(documentKey(address)))
}
