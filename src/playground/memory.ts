import { type Answer, call, type Query, savingOf, taskSequence } from './api'
import { button, byId, diffLines, element, field, say, show, table } from './dom'

interface Listed {
  name: string
  revision: number
  tokens: number | null
  lenses: string[]
}

interface Audit {
  sections: { ref: string; nature: string; inferred: boolean; tokens: number; density: number }[]
  findings: { ref: string; message: string }[]
  cursor: string | null
}

let space = ''
const nextSpace = taskSequence()
const nextRead = taskSequence()
const nextHistory = taskSequence()

export function startMemory(): void {
  byId('open-space').onsubmit = (event) => {
    event.preventDefault()
    space = field('space').value.trim()
    void openSpace()
  }
}

async function get(path: string, query?: Query): Promise<Answer | undefined> {
  const answer = await call(`/v1/memory/${encodeURIComponent(space)}/${path}`, query)
  say('memory-status', answer.error ?? '', 'bad')
  return answer.ok ? answer : undefined
}

/** The list and the audit go page by page together. */
async function openSpace(cursor = ''): Promise<void> {
  const isCurrent = nextSpace()
  for (const id of ['documents', 'audit', 'document', 'history']) {
    byId(id).hidden = true
  }
  const listing = await get('docs', { cursor })
  if (!listing || !isCurrent()) {
    return
  }
  const page: { docs: Listed[]; cursor: string | null } = JSON.parse(listing.text)
  if (page.docs.length === 0) {
    return say('memory-status', 'This space has no documents yet.', 'quiet')
  }
  const rows = page.docs.map((doc) => [
    button(doc.name, () => Promise.all([read(doc, {}), showHistory(doc)])),
    doc.revision,
    doc.tokens ?? '',
  ])
  const nextCursor = page.cursor
  show(
    'documents',
    table(['Document', 'Revision', 'Tokens'], rows),
    ...(nextCursor ? [button('Next page', () => openSpace(nextCursor))] : []),
  )
  const audit = await get('audit', { cursor })
  if (audit && isCurrent()) {
    showAudit(JSON.parse(audit.text))
  }
}

function showAudit({ sections, findings, cursor }: Audit): void {
  const found = findings.map(({ ref, message }) =>
    element('li', {}, element('strong', { className: 'bad' }, `${ref} `), message),
  )
  const rows = sections.map(({ ref, nature, inferred, tokens, density }) => [
    ref,
    inferred ? `${nature} (inferred)` : nature,
    tokens,
    density,
  ])
  const more = element('p', { className: 'quiet' }, cursor ? `Audited as far as ${cursor}.` : '')
  show(
    'audit',
    element('h2', {}, 'Audit'),
    element('ul', {}, ...(found.length > 0 ? found : [element('li', {}, 'No findings.')])),
    table(['Section', 'Nature', 'Tokens', 'Density'], rows),
    more,
  )
}

async function read(doc: Listed, query: Query): Promise<void> {
  const isCurrent = nextRead()
  const answer = await get(`docs/${doc.name}`, query)
  if (!answer || !isCurrent()) {
    return
  }
  const hadFocus = byId('document').contains(document.activeElement)
  const choices = ['', ...doc.lenses].map((lens) =>
    Object.assign(
      button(lens ? `Lens: ${lens}` : 'Whole', () => read(doc, { ...query, lens })),
      { ariaPressed: String(lens === (query.lens ?? '')) },
    ),
  )
  const saving = savingOf(answer.headers, 'the whole document')
  const title = element('h2', {}, `${doc.name}, revision ${answer.headers.get('x-revision')}`)
  show(
    'document',
    title,
    element('div', { className: 'controls' }, ...choices),
    element('p', { className: saving.tone }, saving.text),
    element('pre', {}, answer.text),
  )
  if (hadFocus) {
    choices.find(({ ariaPressed }) => ariaPressed === 'true')?.focus()
  }
}

async function showHistory(doc: Listed): Promise<void> {
  const isCurrent = nextHistory()
  const answer = await get(`history/${doc.name}`, { limit: '20' })
  if (!answer || !isCurrent()) {
    return
  }
  const revisions: { revision: number; at: string; by: string | null; deleted: boolean }[] =
    JSON.parse(answer.text).revisions
  const changes = element('pre', { hidden: true })
  const compare = async (from: number, to: number): Promise<void> => {
    const compared = await get(`history/${doc.name}`, { diff: `${from}..${to}` })
    changes.hidden = !compared
    if (compared) {
      changes.replaceChildren(...diffLines(JSON.parse(compared.text).diff))
    }
  }
  const rows = revisions.map(({ revision, at, by, deleted }, index) => {
    const earlier = revisions[index + 1]?.revision
    const open = deleted
      ? `${revision} (deleted)`
      : button(`Revision ${revision}`, () => read(doc, { revision: String(revision) }))
    return [
      open,
      new Date(at).toLocaleString(),
      by ?? 'copied in',
      earlier ? button('Changes', () => compare(earlier, revision)) : '',
    ]
  })
  show(
    'history',
    element('h2', {}, 'Latest revisions'),
    table(['', 'When', 'By', ''], rows),
    changes,
  )
}
