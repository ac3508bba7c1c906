import { code, count, element, quiet } from '../dom'
import { card } from './parts'
import { explain } from './reasons'
import { type Row, sumOf, tokensSent } from './report'

const TITLE = 'What was skipped, and why'
const NAMED_TOOLS = 3

/** Each reason, with the one that left most tokens first. */
export function skippedCard(rows: Row[]): HTMLElement {
  const skipped = rows.filter(({ reason }) => reason)
  const reasons = [...Map.groupBy(skipped, ({ reason }) => reason ?? '')]
  if (reasons.length === 0) {
    return card('usage-skipped', TITLE, quiet('Nothing was skipped in this period.'))
  }
  reasons.sort(([, a], [, b]) => sumOf(b, tokensSent) - sumOf(a, tokensSent))
  const entries = reasons.map(([reason, own]) =>
    element(
      'li',
      {},
      element('p', { className: 'reason' }, code(reason), element('span', {}, amountOf(own))),
      element('p', {}, explain(reason)),
      ...toolsOf(own),
    ),
  )
  return card('usage-skipped', TITLE, element('ul', {}, ...entries))
}

/** A row with no results stands for whole requests that passed through uncounted. */
function amountOf(rows: Row[]): string {
  const wholeRequests = rows.filter(({ tool, results }) => !tool && results === 0)
  const amounts = {
    result: sumOf(rows, ({ results }) => results),
    request: sumOf(wholeRequests, ({ requests }) => requests ?? 0),
    token: sumOf(rows, tokensSent),
  }
  return Object.entries(amounts)
    .filter(([, count]) => count > 0)
    .map(([noun, amount]) => count(amount, noun))
    .join(', ')
}

function toolsOf(rows: Row[]): HTMLElement[] {
  const costliestFirst = rows.toSorted((a, b) => tokensSent(b) - tokensSent(a))
  const tools = [...new Set(costliestFirst.flatMap(({ tool }) => tool ?? []))]
  if (tools.length === 0) {
    return []
  }
  const more = tools.length > NAMED_TOOLS ? ` and ${tools.length - NAMED_TOOLS} more` : ''
  return [quiet(`From ${tools.slice(0, NAMED_TOOLS).join(', ')}${more}`)]
}
