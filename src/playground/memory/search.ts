import { button, count, element, quiet } from '../dom'
import { go } from './navigation'
import { callout, toolbar } from './parts'
import { link, type Place, placeOfReference } from './place'
import { getJson } from './requests'

interface Results {
  hits: { ref: string; snippet: string }[]
  incomplete?: true
  unreadable?: string[]
}

const MAX_HITS = 50

export async function searchView(place: Place): Promise<Node[]> {
  const { space, q = '' } = place
  const results = await getJson<Results>(`${space}/search`, { q, limit: String(MAX_HITS) })
  const rows = results.hits.map(({ ref, snippet }) =>
    element(
      'li',
      {},
      link({ ...placeOfReference(space, ref), q }, ref),
      element('p', { className: 'snippet' }, snippet),
    ),
  )
  return [
    ...gapsIn(results, place),
    quiet(summaryOf(rows.length)),
    element('ul', { className: 'rows stacked' }, ...rows),
  ]
}

function summaryOf(hits: number): string {
  if (hits === 0) {
    return 'No hits. Search matches words, not meanings, so try another word.'
  }
  return hits === MAX_HITS ? `The best ${MAX_HITS} hits.` : `${count(hits, 'hit')}, best first.`
}

function gapsIn({ incomplete, unreadable }: Results, place: Place): HTMLElement[] {
  const again = toolbar(button('Search again', () => go(place)))
  return [
    incomplete &&
      callout('caution', 'The index is still being built, so hits may be missing.', again),
    unreadable && callout('caution', `Invalid or too large to search: ${unreadable.join(', ')}.`),
  ].filter((gap) => gap !== undefined)
}
