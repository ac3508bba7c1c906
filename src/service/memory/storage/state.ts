import { Problem } from '../../../engine/core/problem'
import type { Bucket } from './bucket'
import { type Address, createdKey, stateKey } from './names'

/**
 * Which of a document's revisions are real. A commit is announced here first, then its revisions are stored, and it
 * lands when the document's own object changes. So that one object decides, and a crash at any point leaves no doubt.
 */
export interface State {
  format: 1
  /** The highest number ever given out. */
  reserved: number
  /** Ranges of numbers that were given out to commits which never landed. */
  abandoned: [first: number, last: number][]
  /** The document's etag before the attempts; null if there was none. */
  base: string | null
  /** R2's id of that upload. The same text copied back in by hand has another. */
  baseVersion: string | null
  /** Commits announced on that base. At most one can have landed. */
  attempts: Attempt[]
}

export interface Attempt {
  commit: string
  first: number
  last: number
  /** The document's etag after it; null for a delete. */
  result: string | null
}

export interface KnownState {
  /** With the attempts that are decided folded in. */
  state: State
  /** Of the state's own object; null if there is none. */
  etag: string | null
  isReal(revision: number): boolean
}

/** `readHead` is called after the state is read, so that it is never the older of the two. */
export async function loadState(
  bucket: Bucket,
  address: Address,
  readHead: () => Promise<R2Object | null>,
): Promise<KnownState> {
  const object = await bucket.get(stateKey(address))
  const stored: State = object
    ? await object.json()
    : { format: 1, reserved: 0, abandoned: [], base: null, baseVersion: null, attempts: [] }
  if (stored.format !== 1) {
    throw new Problem('storage-failed', 'This document was stored by a later release.', {
      hint: 'Upgrade toon-edge.',
    })
  }
  const head = await readHead()
  // With no document before or after, only this tells one that was never made from one removed by hand.
  const isUnclear = !head && stored.base === null && stored.attempts.length > 0
  const state = decide(
    stored,
    head,
    isUnclear
      ? await (await bucket.get(createdKey(address)))?.text()
      : head?.customMetadata?.commit,
  )
  const unreal = [
    ...state.abandoned,
    ...state.attempts.map(({ first, last }) => [first, last] as const),
  ]
  return {
    state,
    etag: object?.etag ?? null,
    isReal: (revision) =>
      revision >= 1 &&
      revision <= state.reserved &&
      !unreal.some(([first, last]) => revision >= first && revision <= last),
  }
}

function decide(state: State, head: R2Object | null, landedCommit: string | undefined): State {
  const { attempts, baseVersion } = state
  const etag = head?.etag ?? null
  const named = attempts.find(({ commit }) => commit === landedCommit)
  // Still on its base: none has landed, but a put whose outcome was unknown yet may.
  if (attempts.length === 0 || (!named && (head?.version ?? null) === baseVersion)) {
    return state
  }
  // A copy of the bucket may have lost its metadata, and a file may have been replaced by hand since.
  const landed = named ?? attempts.findLast(({ result }) => result === etag) ?? attempts.at(-1)!
  const lost = attempts
    .filter((attempt) => attempt !== landed)
    .map(({ first, last }): [number, number] => [first, last])
  return { ...state, abandoned: [...state.abandoned, ...lost], base: landed.result, attempts: [] }
}
