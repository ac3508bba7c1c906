import { Problem } from '../../../engine/core/problem'
import type { Bucket } from './bucket'
import { type Address, createdKey, type DocumentFormat, stateKey } from './layout'

type RevisionRange = [first: number, last: number]

/**
 * Which of a document's revisions are committed. A commit is announced here, its revisions are
 * stored, and it takes effect when the document's own object changes. That one object decides,
 * so a crash at any point leaves no doubt.
 */
export interface State {
  /** 2 once the document has held text, so that a release that knows only TOON leaves it alone. */
  format: 1 | 2
  /** The revisions that are text. Unlike metadata, this survives any copy of the bucket. */
  text?: RevisionRange[]
  /** The highest number ever given out. */
  reserved: number
  /** Ranges of numbers that were given out to commits that failed. */
  abandoned: RevisionRange[]
  /** The document's etag before the attempts; null if there was none. */
  base: string | null
  /** R2's id of that upload. The same text copied back in by hand has another. */
  baseVersion: string | null
  /** Commits announced on that base. At most one can have succeeded. */
  attempts: Attempt[]
}

/** An announced commit, with the first and last revision numbers that it reserved. */
export interface Attempt {
  commit: string
  first: number
  last: number
  /** The document's etag after it; null for a delete. */
  result: string | null
}

export interface LoadedState {
  /** The stored state, with its attempts resolved if the document shows which one succeeded. */
  state: State
  /** The etag of the state's own object; null if there is none. */
  etag: string | null
  isCommitted(revision: number): boolean
  formatOf(revision: number): DocumentFormat
  /** The format of the revision that the document's object holds, or was put in place of. */
  headFormat: DocumentFormat
}

/**
 * Reads a document's state. `readHead` is called after the state is read, so that it is never the
 * older of the two.
 */
export async function loadState(
  bucket: Bucket,
  address: Address,
  readHead: () => Promise<R2Object | null>,
): Promise<LoadedState> {
  const object = await bucket.get(stateKey(address))
  const stored: State = object
    ? await object.json()
    : { format: 1, reserved: 0, abandoned: [], base: null, baseVersion: null, attempts: [] }
  if (stored.format !== 1 && stored.format !== 2) {
    throw new Problem('storage-failed', 'This document was stored by a later release.', {
      hint: 'Upgrade toon-edge.',
    })
  }
  const head = await readHead()
  // With no document before or after, only the `.created` marker tells a document that was never
  // created from one that was removed by hand.
  const needsMarker = !head && stored.base === null && stored.attempts.length > 0
  const lastCommit = needsMarker
    ? await readCreatedMarker(bucket, address)
    : head?.customMetadata?.commit
  const state = resolveAttempts(stored, head, lastCommit)
  const uncommitted = [
    ...state.abandoned,
    ...state.attempts.map(({ first, last }): RevisionRange => [first, last]),
  ]
  const isCommitted = (revision: number): boolean =>
    revision >= 1 && revision <= state.reserved && !isInRanges(uncommitted, revision)
  const formatOf = (revision: number): DocumentFormat =>
    isInRanges(state.text ?? [], revision) ? 'text' : 'toon'
  let headRevision = highestPossibleRevision(stored, head)
  while (headRevision > 0 && !isCommitted(headRevision)) {
    headRevision--
  }
  const headFormat = formatOf(headRevision)
  return { state, etag: object?.etag ?? null, isCommitted, formatOf, headFormat }
}

/** The state with these revisions, which are newer than all that it has, recorded as text. */
export function withTextRevisions(state: State, revisions: number[]): State {
  if (revisions.length === 0) {
    return state
  }
  const text = structuredClone(state.text ?? [])
  for (const revision of revisions) {
    const last = text.at(-1)
    if (last?.[1] === revision - 1) {
      last[1] = revision
    } else {
      text.push([revision, revision])
    }
  }
  return { ...state, format: 2, text }
}

function isInRanges(ranges: RevisionRange[], revision: number): boolean {
  return ranges.some(([first, last]) => revision >= first && revision <= last)
}

/** An object that still has the bytes from before the attempts holds none of their revisions. */
function highestPossibleRevision(
  { attempts, base, reserved }: State,
  head: R2Object | null,
): number {
  const [first] = attempts
  const isOnBase = head?.etag === base && attempts.every(({ result }) => result !== base)
  return first && isOnBase ? first.first - 1 : reserved
}

async function readCreatedMarker(bucket: Bucket, address: Address): Promise<string | undefined> {
  const marker = await bucket.get(createdKey(address))
  return marker?.text()
}

/** Works out from the document's object which attempt succeeded, and abandons the others. */
function resolveAttempts(
  state: State,
  head: R2Object | null,
  lastCommit: string | undefined,
): State {
  const { attempts, baseVersion } = state
  const etag = head?.etag ?? null
  const latest = attempts.at(-1)
  const named = attempts.find(({ commit }) => commit === lastCommit)
  // Still on its base: none has succeeded, but a put whose outcome was unknown yet may.
  if (!latest || (!named && (head?.version ?? null) === baseVersion)) {
    return state
  }
  // A copy of the bucket may have lost its metadata, and a file may have been replaced by hand
  // since.
  const committed = named ?? attempts.findLast(({ result }) => result === etag) ?? latest
  const lost = attempts
    .filter((attempt) => attempt !== committed)
    .map(({ first, last }): [number, number] => [first, last])
  return {
    ...state,
    abandoned: [...state.abandoned, ...lost],
    base: committed.result,
    attempts: [],
  }
}
