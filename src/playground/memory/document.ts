import { type Answer, savingOf } from '../api'
import { count, element, quiet } from '../dom'
import { draftAt } from './drafts'
import { type History, historySection, loadHistory } from './history'
import { finishWrite } from './navigation'
import { action, callout, diffBlock, textBlock, toolbar } from './parts'
import { link, type Place } from './place'
import { pruneOffers } from './prune'
import { findDocument, getJson, type ListedDocument, onlyIfAt, postJson, request } from './requests'

/** A document, a part or a revision of it, or its changes; and under any of those, its history. */
export async function documentView(place: Place): Promise<Node[]> {
  const { space, doc = '', lens = '', path = '', diff } = place
  const [newest, history] = await Promise.all([findDocument(space, doc), loadHistory(place)])
  if (diff) {
    return [...(await changesOf(place, diff)), ...historySection(place, history)]
  }

  // Asking by number keeps the text in step with the rest, even if a write lands in between.
  const wanted = place.revision ?? String((newest?.revision ?? lastWithText(history)) || '')
  const answer = await request(`${space}/docs/${doc}`, { revision: wanted, lens, path })
  const revision = Number(answer.headers.get('x-revision'))
  const isNewest = revision === newest?.revision
  const prunes = isNewest ? await pruneOffers(place, revision, answer.text) : []
  return [
    quiet(describe(place, answer, isNewest)),
    ...(isNewest ? controlsFor(place, newest, prunes) : [restoreOffer(place, revision, newest)]),
    ...partNote(place, answer),
    textBlock(`Text of ${doc}`, answer.text),
    ...historySection(place, history, revision),
  ]
}

function lastWithText({ revisions }: History): number | undefined {
  return revisions.find(({ deleted }) => !deleted)?.revision
}

async function changesOf({ space, doc }: Place, range: string): Promise<Node[]> {
  type Changes = { from: number; to: number; diff: string }
  const { from, to, diff } = await getJson<Changes>(`${space}/history/${doc}`, { diff: range })
  const label = `Changes from revision ${from} to ${to}`
  return [quiet(label), diffBlock(label, diff)]
}

function describe({ lens, path }: Place, { headers }: Answer, isNewest: boolean): string {
  const isWhole = !lens && !path
  return [
    `Revision ${headers.get('x-revision')}${isNewest ? ', the newest' : ''}`,
    headers.get('x-source-format') === 'text' ? 'Text' : 'TOON',
    isWhole && headers.has('x-tokens') && count(Number(headers.get('x-tokens')), 'token'),
  ]
    .filter(Boolean)
    .join(' · ')
}

function partNote({ doc, lens, path }: Place, { headers }: Answer): HTMLElement[] {
  if (!lens && !path) {
    return []
  }
  const reference = element('code', {}, lens ? `${doc}@${lens}` : `${doc}#${path}`)
  return [
    element('p', {}, 'Only ', reference, `. ${savingOf(headers, 'the whole document').text}.`),
  ]
}

function controlsFor(
  place: Place,
  { name: doc, lenses, version }: ListedDocument,
  prunes: HTMLElement[],
): HTMLElement[] {
  const { space } = place
  const editing = { space, doc, view: 'edit' }
  const remove = action('Delete document', async (button) => {
    if (confirm(`Delete ${doc}? Its revisions are kept, so it can be restored.`)) {
      const options = { method: 'DELETE', headers: onlyIfAt(version) }
      await request(`${space}/docs/${doc}`, {}, undefined, options)
      finishWrite(button, { space, doc }, `Deleted ${doc}.`)
    }
  })
  const controls = [
    toolbar(
      link(editing, draftAt(editing) ? 'Continue editing' : 'Edit', 'button primary'),
      ...prunes,
      remove,
    ),
  ]
  if (lenses.length > 0 || place.path) {
    const choices = ['', ...lenses].map((lens) => {
      const choice = link({ space, doc, lens }, lens ? `Lens: ${lens}` : 'Whole document', 'chip')
      choice.ariaCurrent = !place.path && lens === (place.lens ?? '') ? 'true' : null
      return choice
    })
    controls.push(toolbar(...choices))
  }
  return controls
}

function restoreOffer({ space, doc }: Place, revision: number, newest?: ListedDocument): Node {
  const restore = action(
    `Restore revision ${revision}`,
    async (button) => {
      await postJson(`${space}/restore`, { doc, revision }, onlyIfAt(newest?.version))
      finishWrite(button, { space, doc }, `Restored the text of revision ${revision}.`)
    },
    'primary',
  )
  const state = newest
    ? `This is an earlier revision. The newest is ${newest.revision}, which a restore keeps in the history.`
    : 'This document is deleted.'
  return callout('caution', state, toolbar(restore))
}
