import { button, element, quiet } from '../dom'
import { createEditor } from '../editor'
import { conflictNotice } from './conflict'
import { draftChecker } from './diagnostics'
import { type Draft, draftAt, dropDraft, keepDraft, placeOfDraft } from './drafts'
import { finishWrite, go } from './navigation'
import { action, callout, toolbar } from './parts'
import type { Place } from './place'
import type { Format } from './requests'
import { saveDraft } from './save'
import { loadNewest, type Stored } from './stored'

const TEXT_FILE_NAME = /\.(md|txt)$/i

export async function editView(place: Place, left: AbortSignal): Promise<Node[]> {
  const draft = draftAt(place) ?? (await startDraft(place))
  return left.aborted ? [] : [editForm(draft, left)]
}

async function startDraft({ space, doc = '', view }: Place): Promise<Draft> {
  if (view === 'new') {
    return { space, name: '', isNew: true, format: 'toon', text: '' }
  }
  const base = await loadNewest(space, doc)
  if (!base) {
    throw new Error(`There is no document "${doc}". Choose a document from the list.`)
  }
  return { space, name: doc, isNew: false, format: base.format, text: base.text, base }
}

function editForm(draft: Draft, left: AbortSignal): HTMLElement {
  const form = element('div')
  const origin = quiet(originOf(draft))
  const host = element('div', { className: 'editor' })
  const diagnostics = element('div', { className: 'diagnostics', role: 'status' })
  const conflict = element('div')
  const editor = createEditor(host, { label: 'Document text', onEdit: noteEdit })
  const check = draftChecker(editor, diagnostics)
  const saveButton = action('Save', () => save(draft.base), 'primary')

  function noteEdit(): void {
    draft.text = editor.text()
    if (isChanged(draft)) {
      keepDraft(draft)
    } else {
      dropDraft(draft)
    }
    check(draft)
  }

  async function save(over: Stored | undefined): Promise<void> {
    const sent = { ...draft }
    editor.setReadOnly(true)
    const outcome = await saveDraft(sent, over).finally(() => editor.setReadOnly(false))
    if ('theirs' in outcome) {
      showConflict(outcome.theirs)
      return
    }
    // The draft may have been opened again, and changed, while the save was on its way.
    if (draftAt(placeOfDraft(sent))?.text === sent.text) {
      dropDraft(sent)
    }
    const saved = { space: sent.space, doc: sent.name }
    finishWrite(form, saved, `Saved as revision ${outcome.revision}.`)
  }

  function showConflict(theirs: Stored | undefined): void {
    const notice = conflictNotice(draft, theirs, {
      overwrite: () => save(theirs),
      continueWith(text) {
        draft.base = theirs
        editor.setText(text)
        noteEdit()
        origin.textContent = originOf(draft)
        conflict.replaceChildren(
          callout('done', 'The text now has both edits. Check it, and save.'),
        )
        saveButton.focus()
      },
    })
    conflict.replaceChildren(notice)
    notice.focus()
  }

  function cancel(): void {
    if (!isChanged(draft) || confirm('Discard your unsaved edits?')) {
      dropDraft(draft)
      go({ space: draft.space, doc: draft.isNew ? undefined : draft.name })
    }
  }

  left.addEventListener('abort', editor.destroy)
  editor.reset(draft.text)
  check(draft)
  const head = draft.isNew ? nameFields(draft, noteEdit) : origin
  form.append(head, host, toolbar(saveButton, button('Cancel', cancel)), conflict, diagnostics)
  return form
}

function isChanged({ isNew, name, text, base }: Draft): boolean {
  return isNew ? name !== '' || text !== '' : text !== base?.text
}

function originOf({ base, format }: Draft): string {
  const origin = `${format === 'text' ? 'Text' : 'TOON'}, from revision ${base?.revision}. Unsaved edits are kept in this tab.`
  return base?.hasMixedLineBreaks
    ? `${origin} Its line endings are mixed, and saving makes them all like the first.`
    : origin
}

function nameFields(draft: Draft, onChange: () => void): HTMLElement {
  const name = element('input', {
    value: draft.name,
    placeholder: 'rules or notes.md',
    autocapitalize: 'off',
    spellcheck: false,
  })
  const format = element(
    'select',
    {},
    new Option('TOON', 'toon'),
    new Option('Text or Markdown', 'text'),
  )
  format.value = draft.format
  const noteFields = (): void => {
    draft.name = name.value.trim()
    draft.format = format.value as Format
    onChange()
  }
  name.oninput = () => {
    const isText = TEXT_FILE_NAME.test(name.value.trim())
    if (isText !== TEXT_FILE_NAME.test(draft.name)) {
      format.value = isText ? 'text' : 'toon'
    }
    noteFields()
  }
  format.onchange = noteFields
  return element(
    'div',
    { className: 'controls' },
    element('label', {}, 'Document name', name),
    element('label', {}, 'Kind', format),
  )
}
