import { hashOf, type Place } from './place'
import type { Format } from './requests'
import type { Stored } from './stored'

/** An edit that has not been saved. It lasts for the tab, through navigation and reloads. */
export interface Draft {
  space: string
  name: string
  isNew: boolean
  format: Format
  text: string
  /** The revision that the edit began from. */
  base?: Stored
}

const STORAGE_NAME = 'toon-edge-drafts'

const drafts = new Map<string, Draft>(readStorage())
let listener: (() => void) | undefined

export function placeOfDraft({ space, name, isNew }: Draft): Place {
  return isNew ? { space, view: 'new' } : { space, doc: name, view: 'edit' }
}

export const allDrafts = (): Draft[] => [...drafts.values()]

export function draftAt({ space, doc, view }: Place): Draft | undefined {
  const draft = drafts.get(hashOf({ space, doc, view }))
  return draft && { ...draft }
}

export function keepDraft(draft: Draft): void {
  drafts.set(hashOf(placeOfDraft(draft)), { ...draft })
  writeStorage()
}

export function dropDraft(draft: Draft): void {
  drafts.delete(hashOf(placeOfDraft(draft)))
  writeStorage()
}

export function onDraftsChange(callback: () => void): void {
  listener = callback
}

export function warnOfDraftsOnExit(): void {
  addEventListener('beforeunload', (event) => {
    if (drafts.size > 0) {
      event.preventDefault()
    }
  })
}

function readStorage(): [string, Draft][] {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_NAME) ?? '[]')
  } catch {
    return []
  }
}

function writeStorage(): void {
  listener?.()
  try {
    // Removed first, so that a failure leaves no outdated copy to be taken for the latest.
    sessionStorage.removeItem(STORAGE_NAME)
    sessionStorage.setItem(STORAGE_NAME, JSON.stringify([...drafts]))
  } catch {
    // Storage is blocked or full. The drafts last until a reload, which the browser warns of.
  }
}
