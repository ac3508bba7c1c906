import { taskSequence } from '../api'
import { byId, count, element, field, quiet } from '../dom'
import { apiKey } from '../key'
import { allDrafts, onDraftsChange, placeOfDraft } from './drafts'
import { go } from './navigation'
import { action, failure, type Page, pagedList, toolbar } from './parts'
import { currentPlace, hashOf, link, type Place } from './place'
import { getJson, type Listing } from './requests'
import { listSpaces } from './welcome'

const nextListing = taskSequence()
let listedSpace: string | undefined

export function startSidebar(): void {
  byId('memory-open').onsubmit = (event) => {
    event.preventDefault()
    go({ space: encodeURIComponent(field('memory-space').value.trim()) })
  }
  byId('memory-search').onsubmit = (event) => {
    event.preventDefault()
    go({ space: currentPlace()?.space ?? '', q: field('memory-query').value.trim() })
  }
  onDraftsChange(showDrafts)
}

/** Makes the next `showSidebar` list the spaces and documents again. */
export function forgetSidebar(): void {
  listedSpace = undefined
}

export function showSidebar(): void {
  const place = currentPlace()
  if (!place) {
    return
  }
  const { space, q = '' } = place
  byId('memory-sidebar').hidden = !apiKey()
  byId('memory-browse').hidden = !space
  field('memory-query').value = q
  showDrafts()
  if (apiKey() && space !== listedSpace) {
    listedSpace = space
    field('memory-space').value = space
    byId('memory-tools').replaceChildren(
      link({ space, view: 'new' }, 'New document', 'button'),
      link({ space, view: 'audit' }, 'Audit', 'button'),
      link({ space, view: 'deleted' }, 'Deleted', 'button'),
    )
    void showLists(space)
  }
  markCurrentLinks()
}

async function showLists(space: string): Promise<void> {
  const isCurrent = nextListing()
  const documents = byId('memory-documents')
  documents.replaceChildren(quiet('Loading…'))
  const [spaces, listing] = await Promise.allSettled([listSpaces(), space && documentList(space)])
  if (!isCurrent()) {
    return
  }
  // Without this list a space can still be opened by name, and the panel reports a bad key.
  const names = spaces.status === 'fulfilled' ? spaces.value : []
  byId('memory-spaces').replaceChildren(...names.map((name) => link({ space: name }, name, 'chip')))
  if (listing.status === 'fulfilled') {
    documents.replaceChildren(listing.value)
  } else {
    forgetSidebar()
    const retry = action('List again', () => showLists(space))
    documents.replaceChildren(failure(listing.reason), toolbar(retry))
  }
  markCurrentLinks()
}

async function documentList(space: string): Promise<HTMLElement> {
  const loadPage = async (cursor: string): Promise<Page> => {
    const page = await getJson<Listing>(`${space}/docs`, { cursor })
    const items = page.docs.map(({ name, tokens }) =>
      element(
        'li',
        {},
        link({ space, doc: name }, name),
        quiet(tokens === null ? 'unreadable' : count(tokens, 'token')),
      ),
    )
    return { items, cursor: page.cursor }
  }
  const first = await loadPage('')
  return first.items.length > 0
    ? pagedList(first, 'More documents', loadPage)
    : quiet('None yet. Begin with “New document”.')
}

function showDrafts(): void {
  const rows = allDrafts().map((draft) =>
    element('li', {}, link(placeOfDraft(draft), `${draft.space}/${draft.name || '(no name yet)'}`)),
  )
  byId('memory-drafts').hidden = rows.length === 0
  byId('memory-draft-list').replaceChildren(...rows)
}

function markCurrentLinks(): void {
  const { space, doc, view }: Place = currentPlace() ?? { space: '' }
  const current = [hashOf({ space }), hashOf(doc ? { space, doc } : { space, view })]
  for (const anchor of byId('memory-sidebar').querySelectorAll('a')) {
    anchor.ariaCurrent = current.includes(anchor.hash) ? 'true' : null
  }
}
