import { type Path, spellPath } from '../../../engine/core/path'
import { isRefusal, Problem } from '../../../engine/core/problem'
import { applyChange, type Change, type Write } from '../change'
import { loadObject } from '../content'
import { parseReference } from '../reference'
import type { WriteResult } from '../storage/batch'
import { type Bucket, md5, unchangedSince } from '../storage/bucket'
import {
  type Address,
  addressOf,
  documentKey,
  PRUNE_RECEIPT_PREFIX,
  pruneKey,
} from '../storage/layout'
import { type Plan, planPrune } from './prune-plan'
import { CANNOT_FINISH, cannotArchive, explaining } from './prune-refusal'

export interface PruneRequest {
  ref: string
  keep?: number
  apply?: boolean
}

export type Pruned = { ref: string; archive: string; applied: boolean } & Plan['report']

export interface PruneContext {
  bucket: Bucket
  space: string
  by: string
  submit(address: Address, write: Write): Promise<WriteResult>
}

/** A prune that has begun. It is stored before either half is made, so that whoever comes next can finish it. */
interface Intent {
  id: string
  path?: Path
  /** The entries as JSON; absent once the prune is finished. */
  json?: string
}

const MAX_RACES = 5

/** Moves all but the last entries of a journal to its archive: archive first, then cut, each exactly once. */
export async function prune(
  context: PruneContext,
  { ref, keep = 20, apply = false }: PruneRequest,
): Promise<Pruned> {
  const { bucket, space } = context
  const { doc, path: section } = parseReference(ref)
  if (!section) {
    throw new Problem('invalid-option', 'The "ref" must name a section, as in journal#entries.')
  }
  const [journal, archive] = [addressOf(space, doc), addressOf(space, `archive/${doc}`)]

  for (let race = 0; race < MAX_RACES; race++) {
    const stored = apply ? await bucket.get(pruneKey(journal)) : null
    const earlier = await stored?.json<Intent>()
    if (stored && earlier?.json) {
      await finish(context, journal, archive, earlier, stored.etag)
      continue
    }

    const { report, path, json } = await planPrune(bucket, journal, { ref, section, keep })
    const pruned = { ref, archive: `${archive.doc}#${spellPath(path)}`, applied: apply, ...report }
    if (report.moved === 0) {
      return pruned
    }
    if (!apply) {
      const archived = await loadObject(bucket, documentKey(archive))
      await explaining(cannotArchive(archive), () =>
        applyChange({ kind: 'archive', path, json }, () => archived?.content),
      )
      return pruned
    }

    const intent: Intent = { id: crypto.randomUUID(), path, json }
    const text = JSON.stringify(intent)
    const begun =
      (await bucket.put(pruneKey(journal), text, {
        onlyIf: unchangedSince(stored?.etag ?? null),
      })) ?? (await bucket.head(pruneKey(journal)))
    if (begun?.etag !== md5(text)) {
      continue
    }
    await finish(context, journal, archive, intent, begun.etag)
    return pruned
  }
  throw new Problem('busy', 'Other prunes of this document keep coming first.')
}

async function finish(
  { bucket, by, submit }: PruneContext,
  journal: Address,
  archive: Address,
  { id, path = [], json = '[]' }: Intent,
  etag: string,
): Promise<void> {
  const step = (address: Address, kind: 'archive' | 'cut'): Promise<WriteResult> =>
    submit(address, {
      change: { kind, path, json } satisfies Change,
      by,
      idempotency: { id: PRUNE_RECEIPT_PREFIX + id, request: id },
    })
  const close = (): Promise<unknown> =>
    bucket.put(pruneKey(journal), JSON.stringify({ id }), { onlyIf: unchangedSince(etag) })
  try {
    await explaining(cannotArchive(archive), () => step(archive, 'archive'))
  } catch (error) {
    // A refusal, unlike a failure, means that nothing has moved.
    if (isRefusal(error)) {
      await close()
    }
    throw error
  }
  try {
    await explaining(CANNOT_FINISH, () => step(journal, 'cut'))
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== 'no-such-document') {
      throw error
    }
  }
  await close()
}
