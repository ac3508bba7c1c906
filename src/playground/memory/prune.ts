import { count, element, quiet } from '../dom'
import { finishWrite, go } from './navigation'
import { action, diffBlock, toolbar } from './parts'
import { link, type Place } from './place'
import { getJson, postJson } from './requests'

interface PruneReport {
  archive: string
  moved: number
  kept: number
  tokens_saved: number
  diff: string
}

const entries = (amount: number): string => count(amount, 'entry', 'entries')

/** A link for each journal that a document declares. `text` is what is shown of the document. */
export async function pruneOffers(
  { space, doc = '', lens, path }: Place,
  revision: number,
  text: string,
): Promise<HTMLElement[]> {
  const isPart = Boolean(lens || path)
  if (doc.startsWith('archive/') || !(isPart || text.includes('_natures'))) {
    return []
  }
  const query = {
    revision: String(revision || ''),
    path: '_natures',
    format: 'json',
    tokens: 'false',
  }
  // A document whose natures cannot be read is still shown.
  const natures = await getJson<object | null>(`${space}/docs/${doc}`, query).catch(() => null)
  return Object.entries(natures ?? {})
    .filter(([, nature]) => nature === 'journal')
    .map(([section]) =>
      link({ space, doc, view: 'prune', path: section }, `Prune ${section}`, 'button'),
    )
}

export async function pruneView(place: Place): Promise<Node[]> {
  const preview = await prune(place, { apply: false })
  if (preview.moved === 0) {
    return [
      keepForm(place, preview),
      element(
        'p',
        {},
        `There is nothing to move: the journal has ${entries(preview.kept)}. Lower “Entries to keep” to move some.`,
      ),
    ]
  }
  const apply = action(
    `Move ${entries(preview.moved)} to the archive`,
    (button) => applyPrune(button, place, preview),
    'primary',
  )
  return [
    quiet('This is a preview. Nothing has been changed.'),
    keepForm(place, preview),
    element('p', {}, `This would move ${outcomeOf(preview)}`),
    toolbar(apply),
    diffBlock('Changes to the journal', preview.diff),
  ]
}

function prune({ space, doc, path, keep }: Place, { apply = false }): Promise<PruneReport> {
  return postJson(`${space}/prune`, { ref: `${doc}#${path}`, keep, apply })
}

async function applyPrune(button: Element, place: Place, preview: PruneReport): Promise<void> {
  const now = await prune(place, { apply: false })
  if (now.diff !== preview.diff) {
    throw new Error('The journal has changed since this preview. Press Preview to see it again.')
  }
  const applied = await prune(place, { apply: true })
  finishWrite(button, { space: place.space, doc: place.doc }, `Moved ${outcomeOf(applied)}`)
}

function outcomeOf({ moved, archive, kept, tokens_saved: saved }: PruneReport): string {
  return `the oldest ${entries(moved)} to ${archive}, leaving ${kept}. That saves ${count(saved, 'token')} each time the journal is loaded.`
}

function keepForm(place: Place, { kept }: PruneReport): HTMLElement {
  const value = place.keep ?? String(kept)
  const keep = element('input', { type: 'number', min: '0', required: true, value })
  const onsubmit = (event: Event): void => {
    event.preventDefault()
    go({ ...place, keep: keep.value })
  }
  return element(
    'form',
    { className: 'controls', onsubmit },
    element('label', {}, 'Entries to keep', keep),
    element('button', {}, 'Preview'),
  )
}
