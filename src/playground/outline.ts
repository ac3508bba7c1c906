import type { Answer } from './api'
import { byId, element } from './dom'

interface Part {
  path: string
  rows: number | null
  fields: string
  tokens: number
}

let picked: string[] = []

/** A box for each field of each path. Those that were ticked stay so, if they are still there. */
export function showOutline({ ok, text }: Answer): void {
  // Invalid input has no checkboxes, so keep the last selection until it is valid again.
  if (byId('outline').querySelector('input')) {
    picked = pickedFields()
  }
  const { outline = [], note = '' }: { outline?: Part[]; note?: string } = ok
    ? JSON.parse(text)
    : {}
  const groups = outline
    .filter(({ fields }) => fields)
    .map(({ path, rows, fields, tokens }) => {
      const boxes = fields
        .replace(/ \(and \d+ more\)$/, '')
        .split(',')
        .map((name) => {
          const value = path ? `${path}.${name}` : name
          return element(
            'label',
            {},
            element('input', { type: 'checkbox', value, checked: picked.includes(value) }),
            name.replace(/~([0-3])/g, (_escape, digit: string) => '~/.,'.charAt(Number(digit))),
          )
        })
      return element(
        'fieldset',
        {},
        element(
          'legend',
          {},
          `${path || 'top level'} · ${rows === null ? '' : `${rows} rows · `}${tokens} tokens`,
        ),
        ...boxes,
      )
    })
  const lead = groups.length > 0 ? `Tick fields to keep only those. ${note}` : ''
  byId('outline').replaceChildren(element('p', { className: 'quiet' }, lead), ...groups)
}

export function forgetPicks(): void {
  picked = []
  byId('outline').replaceChildren()
}

export function pickedFields(): string[] {
  return Array.from(
    byId('outline').querySelectorAll<HTMLInputElement>(':checked'),
    ({ value }) => value,
  )
}
