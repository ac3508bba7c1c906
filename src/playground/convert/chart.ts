import type { Answer } from '../api'
import { byId, element, show } from '../dom'
import { labelOf } from './formats'
import { type ApiRequest, send, withOptions } from './request'
import { errorOf } from './wording'

/** The values of Format and Packing. */
export type Choice = { format: string; pack: string }

interface Measurement {
  format: string
  tokens: number | null
  /** For a packing, this ends with the format that it was written in. */
  note: string | null
}

export function hideChart(): void {
  byId('comparison').hidden = true
}

/** Draws a bar for each format, cheapest first. Choosing a bar applies its format. */
export async function showChart(
  request: ApiRequest,
  current: Choice,
  apply: (choice: Choice) => void,
  isCurrent: () => boolean,
): Promise<void> {
  const answer = await compare(request)
  if (!isCurrent()) {
    return
  }
  byId('comparison').hidden = false
  if (!answer.ok || !answer.isJson) {
    show('chart', element('p', { className: 'bad' }, `No comparison. ${errorOf(answer)}`))
    return
  }
  const measurements: Measurement[] = JSON.parse(answer.text).formats
  const costs = measurements
    .flatMap(({ tokens, ...rest }) => (tokens === null ? [] : { tokens, ...rest }))
    .sort((a, b) => a.tokens - b.tokens)
  const most = Math.max(1, ...costs.map(({ tokens }) => tokens))

  const rows = costs.map(({ format, tokens, note }) => {
    const { label, choice } = variantOf({ format, tokens, note })
    const bar = element('span', { className: tokens === costs[0]?.tokens ? 'bar good' : 'bar' })
    bar.style.width = `${(100 * tokens) / most}%`
    const row = element(
      'button',
      { type: 'button', value: format, ariaLabel: `${label}: ${tokens} tokens` },
      element('span', {}, label),
      bar,
      element('span', {}, tokens),
    )
    if (!choice) {
      return Object.assign(row, { disabled: true, title: 'For comparison only' })
    }
    row.ariaPressed = String(choice.format === current.format && choice.pack === current.pack)
    row.onclick = () => apply(choice)
    return row
  })
  const unfit = measurements.filter(({ tokens }) => tokens === null)
  const names = unfit.map((measurement) => variantOf(measurement).label).join(', ')
  const focused = byId('chart').querySelector<HTMLButtonElement>(':focus')?.value
  show(
    'chart',
    element('p', { className: 'quiet' }, 'Choose a bar to use its format. No budget is applied.'),
    ...rows,
    element('p', { className: 'quiet' }, names && `Cannot hold this data: ${names}.`),
  )
  rows.find(({ value }) => value === focused)?.focus({ preventScroll: true })
}

/** A measurement's name on the page, and the choice that gives it, if the API can write it. */
function variantOf({ format, note }: Measurement): { label: string; choice?: Choice } {
  if (format === 'json-columnar') {
    return { label: 'JSON by column' }
  }
  const pack = /^pack-(\w+)$/.exec(format)?.[1]
  if (!pack) {
    return { label: labelOf(format), choice: { format, pack: 'off' } }
  }
  const written = note?.endsWith('json') ? 'json' : 'toon'
  return { label: `${labelOf(written)}, ${pack} packing`, choice: { format: written, pack } }
}

/** The comparison neither unpacks nor takes a schema, so it is given what decode read. */
async function compare(request: ApiRequest): Promise<Answer> {
  if (request.operation === 'encode') {
    return send({ ...request, operation: 'compare' })
  }
  const data = await send(withOptions(request, { format: 'json', tokens: 'false' }))
  return data.ok ? send({ operation: 'compare', query: { from: 'json' }, body: data.text }) : data
}
