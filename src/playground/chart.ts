import type { Answer } from './api'
import { byId, element, table } from './dom'

interface Compared {
  format: string
  tokens: number | null
  ratio: number | null
}

export function showChart({ text, error }: Answer): void {
  byId('comparison').hidden = false
  if (error) {
    byId('chart').replaceChildren(element('p', { className: 'quiet' }, error))
    return
  }
  const formats: Compared[] = JSON.parse(text).formats
  const cheapestFirst = formats
    .flatMap(({ tokens, ...rest }) => (tokens === null ? [] : { tokens, ...rest }))
    .sort((a, b) => a.tokens - b.tokens)
  const fewest = cheapestFirst[0]?.tokens
  const most = cheapestFirst.at(-1)?.tokens ?? 0
  const rows = cheapestFirst.map(({ format, tokens, ratio }) => {
    const bar = element('div', { className: tokens === fewest ? 'bar good' : 'bar' })
    bar.style.width = `${(100 * tokens) / most}%`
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
