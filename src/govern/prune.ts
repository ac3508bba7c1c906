import { type Path, parsePath, spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { unifiedDiff } from '../edit/text-diff'
import { writeJson } from '../formats/json'
import type { Written } from '../memory/batch'
import { type Bucket, md5, unchangedSince } from '../memory/bucket'
import { type Change, changedText, type Write } from '../memory/change'
import { loadObject } from '../memory/document'
import { type Address, addressOf, documentKey, LASTING_RECEIPT, pruneKey } from '../memory/names'
import { naturesByPath } from '../memory/natures'
import { parseReference } from '../memory/reference'
import { loadDocument } from '../memory/shelf'
import { locate } from '../slice/locate'

export interface PruneRequest {
  ref: string
  keep?: number
  apply?: boolean
}

export type Pruned = {
  ref: string
  archive: string
  applied: boolean
  moved: number
  kept: number
  tokens_saved: number
  diff: string
}

export interface PruneContext {
  bucket: Bucket
  space: string
  by: string
  submit(address: Address, write: Write): Promise<Written>
}

/** A prune that has begun. It is stored before either half is made, so that whoever comes next can finish it. */
interface Intent {
  id: string
  path?: Path
  /** The entries as JSON; absent once the prune is finished. */
  json?: string
}

type Half = { lead: string; hint: string }

const MAX_RACES = 5

const CANNOT_CUT: Half = {
  lead: 'The journal would be refused without the entries that this prune moves.',
  hint: 'Keep more entries, or take them out of the lens.',
}
const CANNOT_FINISH: Half = {
  lead: 'A prune has archived its entries, but the journal has changed since and would be refused without them.',
  hint: 'Take them out of the lens, and prune again to finish it.',
}
const cannotArchive = ({ doc }: Address): Half => ({
  lead: `${quoted(doc, 300)} cannot take the entries.`,
  hint: 'Mend it; or copy it to another name and delete it, and the next prune begins a new one.',
})

/** Moves all but the last entries of a journal to its archive: archive first, then cut, each exactly once. */
export async function prune(context: PruneContext, { ref, keep = 20, apply = false }: PruneRequest): Promise<Pruned> {
  const { bucket, space } = context
  const { doc, path: section } = parseReference(ref)
  if (!section) throw new Problem('invalid-option', 'The "ref" must name a section, as in journal#entries.')
  const [journal, archive] = [addressOf(space, doc), addressOf(space, `archive/${doc}`)]

  for (let race = 0; race < MAX_RACES; race++) {
    const stored = apply ? await bucket.get(pruneKey(journal)) : null
    const earlier = await stored?.json<Intent>()
    if (stored && earlier?.json) {
      await finish(context, journal, archive, earlier, stored.etag)
      continue
    }

    const { content } = await loadDocument(bucket, journal)
    const { value: entries, path } = locate(content.value, parsePath(section))
    const nature = naturesByPath(content.value).get(spellPath(path))
    if (nature !== 'journal')
      throw new Problem(
        'not-a-journal',
        `${quoted(ref)} is ${nature ? `a ${nature}` : 'not declared to be a journal'}, and only a journal is pruned.`,
      )
    if (!Array.isArray(entries) || locatesThroughArray(content.value, path))
      throw new Problem('not-a-journal', `${quoted(ref)} is not a list that only keys lead to.`, {
        hint: 'Keep a journal as a list or table, oldest first.',
      })
    const moved = entries.slice(0, Math.max(entries.length - keep, 0))
    const json = writeJson(moved)
    // This also refuses, before anything is written, a cut that would break a lens.
    const after = await explaining(CANNOT_CUT, () => changedText({ kind: 'cut', path, json }, () => content))
    const pruned = {
      ref,
      archive: `${archive.doc}#${spellPath(path)}`,
      applied: apply,
      moved: moved.length,
      kept: entries.length - moved.length,
      tokens_saved: content.baseline('o200k_base') - after.tokens,
      diff: unifiedDiff(content.text, after.text, doc, doc),
    }
    if (moved.length === 0) return pruned
    if (!apply) {
      const archived = await loadObject(bucket, documentKey(archive))
      await explaining(cannotArchive(archive), () =>
        changedText({ kind: 'archive', path, json }, () => archived?.content),
      )
      return pruned
    }

    const intent: Intent = { id: crypto.randomUUID(), path, json }
    const text = JSON.stringify(intent)
    const begun =
      (await bucket.put(pruneKey(journal), text, { onlyIf: unchangedSince(stored?.etag ?? null) })) ??
      (await bucket.head(pruneKey(journal)))
    if (begun?.etag !== md5(text)) continue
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
  const step = (address: Address, kind: 'archive' | 'cut'): Promise<Written> =>
    submit(address, {
      change: { kind, path, json } satisfies Change,
      by,
      idempotency: { id: LASTING_RECEIPT + id, request: id },
    })
  const close = (): Promise<unknown> =>
    bucket.put(pruneKey(journal), JSON.stringify({ id }), { onlyIf: unchangedSince(etag) })
  try {
    await explaining(cannotArchive(archive), () => step(archive, 'archive'))
  } catch (error) {
    // A refusal, unlike a failure, means that nothing has moved.
    if (error instanceof Problem && error.status < 500) await close()
    throw error
  }
  try {
    await explaining(CANNOT_FINISH, () => step(journal, 'cut'))
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== 'no-such-document') throw error
  }
  await close()
}

/** A refusal speaks of a write that the caller never saw, so it says which half of the prune that was. */
async function explaining<Result>(half: Half, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof Problem) || error.status >= 500) throw error
    throw new Problem(error.code, `${half.lead} ${error.message}`, { ...error.facts, hint: half.hint })
  }
}

/** An index means another row in the archive than in the journal. */
function locatesThroughArray(document: Parameters<typeof locate>[0], path: Path): boolean {
  return path.some((_key, depth) => Array.isArray(locate(document, path.slice(0, depth)).value))
}
