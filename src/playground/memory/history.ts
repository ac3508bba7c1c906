import { count, element, quiet } from '../dom'
import { type Page, pagedList, timeOf } from './parts'
import { link, type Place } from './place'
import { getJson } from './requests'

export interface Revision {
  revision: number
  at: string
  by: string | null
  tokens: number | null
  deleted: boolean
}

export interface History {
  revisions: Revision[]
  cursor: string | null
}

const PAGE_SIZE = 20

/** One more revision than a page shows, so that the last has one to be compared with. */
export function loadHistory({ space, doc }: Place, cursor = ''): Promise<History> {
  return getJson(`${space}/history/${doc}`, { cursor, limit: String(PAGE_SIZE + 1) })
}

export function historySection(place: Place, history: History, shown?: number): HTMLElement[] {
  const pageOf = ({ revisions, cursor }: History): Page => {
    const listed = cursor === null ? revisions : revisions.slice(0, PAGE_SIZE)
    return {
      items: listed.map((entry, index) => rowOf(place, entry, revisions[index + 1], shown)),
      cursor: cursor && String(listed.at(-1)?.revision),
    }
  }
  const loadPage = async (cursor: string): Promise<Page> => pageOf(await loadHistory(place, cursor))
  return [
    element('h3', {}, `Revisions of ${place.doc}`),
    history.revisions.length > 0
      ? pagedList(pageOf(history), 'Older revisions', loadPage)
      : quiet('None yet: this file was copied into the bucket.'),
  ]
}

function rowOf(
  { space, doc }: Place,
  { revision, at, by, tokens, deleted }: Revision,
  earlier: Revision | undefined,
  shown: number | undefined,
): HTMLElement {
  const label = `Revision ${revision}`
  const name = deleted
    ? element('span', {}, label)
    : link({ space, doc, revision: String(revision) }, label)
  name.ariaCurrent = revision === shown ? 'true' : null
  const size = tokens === null ? '' : count(tokens, 'token')
  const facts = [timeOf(at), by ? `by ${by}` : 'copied in', deleted ? 'deleted' : size]
  const row = element(
    'li',
    { className: 'revision' },
    name,
    quiet(facts.filter(Boolean).join(' · ')),
  )
  if (earlier) {
    const changes = link({ space, doc, diff: `${earlier.revision}..${revision}` }, 'Changes')
    changes.ariaLabel = `Changes in revision ${revision}`
    row.append(changes)
  }
  return row
}
