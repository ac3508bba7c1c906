import { element, quiet } from '../dom'
import { type Page, pagedList, timeOf } from './parts'
import { link, type Place } from './place'
import { getJson, type Listing } from './requests'

interface DeletedDocument {
  name: string
  deleted_at: string | null
  deleted_by: string | null
}

export async function deletedView({ space }: Place): Promise<Node[]> {
  const loadPage = async (cursor: string): Promise<Page> => {
    const page = await getJson<Listing<DeletedDocument>>(`${space}/docs`, {
      deleted: 'true',
      cursor,
    })
    const items = page.docs.map((deleted) =>
      element('li', {}, link({ space, doc: deleted.name }, deleted.name), quiet(fateOf(deleted))),
    )
    return { items, cursor: page.cursor }
  }
  const first = await loadPage('')
  if (first.items.length === 0 && first.cursor === null) {
    return [quiet('This space has no deleted documents.')]
  }
  return [
    quiet('A deleted document keeps its revisions. Open one to read or restore it.'),
    pagedList(first, 'More deleted documents', loadPage),
  ]
}

function fateOf({ deleted_at: at, deleted_by: by }: DeletedDocument): string {
  return at ? `${timeOf(at)}${by ? ` by ${by}` : ''}` : 'Removed from the bucket'
}
