import { button, byId, element, quiet } from '../dom'
import { apiKey } from '../key'
import { auditView } from './audit'
import { deletedView } from './deleted'
import { documentView } from './document'
import { editView } from './edit'
import { go } from './navigation'
import { callout, failure, toolbar } from './parts'
import { link, type Place } from './place'
import { pruneView } from './prune'
import { searchView } from './search'
import { keyView, spacesView } from './welcome'

interface View {
  title: string
  /** `left` aborts when another view takes this one's place. */
  load(place: Place, left: AbortSignal): Promise<Node[]> | Node[]
}

let shownView: AbortController | undefined

/**
 * Shows one place. The last one is cleared at once, and the new one appears only when all of it has
 * loaded, so parts of two places are never seen together.
 */
export async function showPanel(
  place: Place,
  { notice, takesFocus }: { notice?: string; takesFocus: boolean },
): Promise<void> {
  shownView?.abort()
  shownView = new AbortController()
  const left = shownView.signal
  const { title, load } = viewOf(place)
  const content = byId('memory-content')
  byId('memory-trail').replaceChildren(...trailOf(place))
  byId('memory-title').textContent = title
  byId('memory-notice').replaceChildren(notice ? callout('done', notice) : '')
  content.replaceChildren(quiet('Loading…'))
  content.ariaBusy = 'true'
  if (takesFocus && apiKey() && place.space) {
    // A space begins with its documents, which on a phone stand above the panel.
    const isSpaceItself = !place.doc && !place.view && !place.q
    byId(isSpaceItself ? 'memory-documents-title' : 'memory-title').focus()
    bringPanelIntoView()
  }

  let nodes: Node[]
  try {
    nodes = await load(place, left)
  } catch (error) {
    nodes = [failure(error), toolbar(button('Try again', () => go(place)))]
  }
  if (!left.aborted) {
    content.replaceChildren(...nodes)
    content.ariaBusy = null
    // The lists above the panel may have grown in the meantime.
    bringPanelIntoView()
  }
}

function viewOf(place: Place): View {
  const { space, doc, view, q, path } = place
  if (!apiKey()) {
    return { title: 'Memory needs a key', load: keyView }
  }
  if (!space) {
    return { title: 'Choose a space', load: spacesView }
  }
  if (view === 'new') {
    return { title: 'New document', load: editView }
  }
  if (view === 'deleted') {
    return { title: 'Deleted documents', load: deletedView }
  }
  if (doc && view === 'edit') {
    return { title: `Edit ${doc}`, load: editView }
  }
  if (doc && view === 'prune') {
    return { title: `Prune ${doc}#${path}`, load: pruneView }
  }
  if (doc) {
    return { title: documentTitle(place), load: documentView }
  }
  if (q) {
    return { title: `Search for “${q}”`, load: searchView }
  }
  return { title: `Audit of ${space}`, load: auditView }
}

function documentTitle({ doc = '', revision, diff, lens, path }: Place): string {
  if (diff) {
    return `Changes to ${doc}`
  }
  const part = (lens && `@${lens}`) || (path && `#${path}`) || ''
  return `${doc}${part}${revision ? `, revision ${revision}` : ''}`
}

/** Links to the places that this one lies within. */
function trailOf({ space, doc, q, ...options }: Place): HTMLElement[] {
  if (!space || !apiKey()) {
    return []
  }
  const isPartOfDocument = Object.values(options).some(Boolean)
  const links = [
    link({ space }, space),
    doc && q ? link({ space, q }, 'Search results') : undefined,
    doc && isPartOfDocument ? link({ space, doc }, doc) : undefined,
  ]
  return links.filter((each) => each !== undefined).map((each) => element('span', {}, each))
}

/** Only while its title has the focus, since otherwise the user is busy elsewhere. */
function bringPanelIntoView(): void {
  const panel = byId('memory-panel')
  const { top } = panel.getBoundingClientRect()
  if (document.activeElement === byId('memory-title') && (top < 0 || top > innerHeight / 3)) {
    panel.scrollIntoView()
  }
}
