import type { Draft } from './drafts'
import { hasCode, onlyIfAt, request } from './requests'
import { loadNewest, type Stored, textToStore } from './stored'

/** The revision that was saved, or the one that came first, which is undefined for a delete. */
export type SaveOutcome = { revision: number } | { theirs: Stored | undefined }

/** Writes a draft only if the document is still at `over`, or without that, does not exist. */
export async function saveDraft(
  { space, name, format, text }: Draft,
  over: Stored | undefined,
): Promise<SaveOutcome> {
  if (!name) {
    throw new Error('Give the document a name.')
  }
  try {
    const options = { method: 'PUT', headers: onlyIfAt(over?.version) }
    const path = `${space}/docs/${name}`
    const answer = await request(path, { from: format }, textToStore(text, over), options)
    return JSON.parse(answer.text)
  } catch (error) {
    if (!hasCode(error, 'stale-write')) {
      throw error
    }
  }
  const theirs = await loadNewest(space, name)
  // An earlier try may have landed although its response was lost.
  const isSaved = theirs?.text === text && theirs.format === format
  return isSaved ? { revision: theirs.revision } : { theirs }
}
