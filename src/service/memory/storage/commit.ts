import type { Batch } from './batch'
import { type Bucket, listAll, md5, unchangedSince } from './bucket'
import {
  type Address,
  createdKey,
  documentKey,
  pruneKey,
  receiptKey,
  revisionKey,
  revisionOfKey,
  revisionPrefix,
  stateKey,
} from './names'
import type { State } from './state'

const TOON = { contentType: 'text/toon; charset=utf-8' }
/** Metadata may hold 8 KB in all. Past this, a listing reads the lens names from the document. */
const MAX_LENSES_BYTES = 4000

/** Stores a batch. False if another writer got there first; nothing of the batch is then real. */
export async function commit(bucket: Bucket, batch: Batch): Promise<boolean> {
  const { address, revisions, known, head } = batch
  const storeReceipts = () =>
    Array.from(batch.receipts, ([id, receipt]) =>
      bucket.put(receiptKey(address, id), JSON.stringify(receipt)),
    )
  const last = revisions.at(-1)
  if (!last) {
    await settleAll(storeReceipts())
    return true
  }

  const base = head?.etag ?? null
  const result = last.md5 ?? null
  const attempt = {
    commit: crypto.randomUUID(),
    first: revisions[0]!.revision,
    last: last.revision,
    result,
  }
  const state: State = {
    ...known.state,
    reserved: last.revision,
    base,
    baseVersion: head?.version ?? null,
    attempts: [...known.state.attempts, attempt],
  }
  const announcement = JSON.stringify(state)
  // R2 reports a lost race by returning null. So does a retry of a put that had landed after all, hence each second look.
  const announced =
    (await bucket.put(stateKey(address), announcement, { onlyIf: unchangedSince(known.etag) })) ??
    (await bucket.head(stateKey(address)))
  if (announced?.etag !== md5(announcement)) {
    return false
  }

  const stored = revisions.map(({ revision, body, md5: hash, at, by, tokens }) => {
    const facts: Record<string, string> =
      hash === undefined ? { deleted: 'true' } : { md5: hash, tokens: String(tokens ?? '') }
    return bucket.put(revisionKey(address, revision), body ?? '', {
      httpMetadata: TOON,
      customMetadata: { revision: String(revision), at, by, ...facts },
    })
  })
  await settleAll([...stored, ...storeReceipts()])

  const key = documentKey(address)
  if (!batch.result || result === null) {
    // A delete takes no condition, so this is as near to one as it gets.
    if ((await bucket.head(key))?.etag !== base) {
      return withdraw(bucket, address, state)
    }
    await bucket.delete(key)
    return true
  }
  const lenses = JSON.stringify(batch.result.lenses)
  const customMetadata = {
    revision: String(last.revision),
    commit: attempt.commit,
    md5: result,
    tokens: String(batch.result.tokens),
    ...(Buffer.byteLength(lenses) <= MAX_LENSES_BYTES && { lenses }),
  }
  const landed =
    (await bucket.put(key, batch.result.text, {
      onlyIf: unchangedSince(base),
      httpMetadata: TOON,
      customMetadata,
    })) ?? (await bucket.head(key))
  if (landed?.customMetadata?.commit !== attempt.commit) {
    return withdraw(bucket, address, state)
  }
  if (base === null) {
    await bucket.put(createdKey(address), attempt.commit)
  }
  return true
}

/** Marks the last attempt as lost. Otherwise a file copied in just now would make it look as if it had landed. */
async function withdraw(bucket: Bucket, address: Address, state: State): Promise<false> {
  const { first, last } = state.attempts.at(-1)!
  const withdrawn: State = {
    ...state,
    abandoned: [...state.abandoned, [first, last]],
    attempts: state.attempts.slice(0, -1),
  }
  await bucket.put(stateKey(address), JSON.stringify(withdrawn), {
    onlyIf: unchangedSince(md5(JSON.stringify(state))),
  })
  return false
}

/** Erases the revisions up to `last`; if those are all, also the entries that an unfinished prune holds. The state stays, so that no number is used again. */
export async function eraseHistory(
  bucket: Bucket,
  address: Address,
  last: number,
  areAll: boolean,
): Promise<void> {
  const keys = areAll ? [pruneKey(address)] : []
  for await (const { key } of listAll(bucket, revisionPrefix(address))) {
    if (revisionOfKey(key) <= last) {
      keys.push(key)
    }
  }
  for (let from = 0; from < keys.length; from += 1000) {
    await bucket.delete(keys.slice(from, from + 1000))
  }
}

/** Unlike Promise.all, this leaves no put running that could overtake the next batch's. */
async function settleAll(puts: Promise<unknown>[]): Promise<void> {
  for (const settled of await Promise.allSettled(puts)) {
    if (settled.status === 'rejected') {
      throw settled.reason
    }
  }
}
