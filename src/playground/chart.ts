import type { Answer } from './api'
import { byId, element, table } from './dom'

interface Compared {
  format: string
  tokens: number | null
  ratio: number | null
}

export function showChart({ text, trouble }: Answer): void {
  byId('comparison').hidden = false
  if (trouble) {
    byId('chart').replaceChildren(element('p', { className: 'quiet' }, trouble))
    return
  }
  const formats: Compared[] = JSON.parse(text).formats
  const held = formats
    .flatMap(({ tokens, ...rest }) => (tokens === null ? [] : { tokens, ...rest }))
    .sort((a, b) => a.tokens - b.tokens)
  const rows = held.map(({ format, tokens, ratio }) => {
    const bar = element('div', { className: tokens === held[0]!.tokens ? 'bar good' : 'bar' })
    bar.style.width = `${(100 * tokens) / held.at(-1)!.tokens}%`
    return [format, bar, tokens, ratio?.toFixed(2) ?? '']
  })
  const others = formats.filter(({ tokens }) => tokens === null).map(({ format }) => format)
  byId('chart').replaceChildren(
    table(['Format', '', 'Tokens', '×TOON'], rows),
    element(
      'p',
      { className: 'quiet' },
      others.length > 0 ? `Cannot hold this data: ${others.join(', ')}` : '',
    ),
  )
}
