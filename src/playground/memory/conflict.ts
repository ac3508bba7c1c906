import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { button, element } from '../dom'
import type { Draft } from './drafts'
import { MAX_CHANGED_LINES, merge } from './merge'
import { action, callout, diffBlock, textBlock, toolbar } from './parts'
import { link } from './place'
import type { Stored } from './stored'

export interface Resolutions {
  /** Saves the editor's text on top of the other writer's revision. */
  overwrite(): Promise<void>
  /** Puts this text in the editor, as an edit of the other writer's revision. */
  continueWith(text: string): void
}

/** Explains a save that another write came before. `theirs` is undefined if that was a delete. */
export function conflictNotice(
  draft: Draft,
  theirs: Stored | undefined,
  { overwrite, continueWith }: Resolutions,
): HTMLElement {
  const { space, name: doc } = draft
  if (draft.isNew) {
    return notSaved(
      element('p', {}, link({ space, doc }, doc), ' already exists. Choose another name.'),
    )
  }
  if (!theirs) {
    return notSaved(
      element('p', {}, `${doc} was deleted while you were editing. Your text is still above.`),
      toolbar(action('Save mine, and bring it back', overwrite)),
    )
  }

  const base = draft.base?.text ?? ''
  const choices = toolbar(action(`Save mine over revision ${theirs.revision}`, overwrite))
  const canMerge = merge(base, draft.text, theirs.text) !== undefined
  if (canMerge) {
    const combine = button('Combine both edits', () => {
      // The text may have been edited since this notice appeared.
      const merged = merge(base, draft.text, theirs.text)
      if (merged === undefined) {
        combine.replaceWith('The edits now touch the same lines.')
      } else {
        continueWith(merged)
      }
    })
    combine.className = 'primary'
    choices.prepend(combine)
  }
  const advice = canMerge
    ? 'The two edits touch different lines, so they can be combined.'
    : 'The edits are too close to be combined, so copy what you want of theirs into your text.'
  return notSaved(
    element(
      'p',
      {},
      `Someone saved revision ${theirs.revision} while you were editing. Your text is still above, and theirs stays in the history whatever you choose. They changed this:`,
    ),
    theirChanges(base, theirs.text),
    element('p', {}, advice),
    choices,
  )
}

function notSaved(...children: HTMLElement[]): HTMLElement {
  const notice = callout('caution', element('h3', {}, 'Not saved'), ...children)
  return Object.assign(notice, { role: 'group', ariaLabel: 'Not saved', tabIndex: -1 })
}

function theirChanges(base: string, theirs: string): HTMLElement {
  const options = { context: 2, maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY }
  const diff = base === theirs ? '' : createTwoFilesPatch('', '', base, theirs, '', '', options)
  return diff === undefined ? textBlock('Their text', theirs) : diffBlock('Their changes', diff)
}
