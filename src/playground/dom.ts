// Users' text reaches the page only as text nodes and properties, never as markup.

type Child = Node | string | number

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(
    ...children.map((child) => (typeof child === 'number' ? child.toLocaleString('en') : child)),
  )
  return made
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind
}

export const field = (id: string): HTMLInputElement => byId<HTMLInputElement>(id)

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element('button', { type: 'button', onclick }, label)
}

export const quiet = (...children: Child[]): HTMLElement =>
  element('p', { className: 'quiet' }, ...children)

export const code = (text: string): HTMLElement => element('code', {}, text)

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`
}

export function table(header: string[], rows: Child[][]): HTMLTableElement {
  const row = (tag: 'th' | 'td', cells: Child[]): HTMLElement =>
    element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)))
  return element('table', {}, row('th', header), ...rows.map((cells) => row('td', cells)))
}

/** A name that wraps after a separator, as in `journal#entries`, rather than inside a word. */
export function breakable(name: string): (Node | string)[] {
  return name.split(/(?<=[#@/._])/).flatMap((part) => [part, element('wbr')])
}

export function say(id: string, text: string, tone: '' | 'good' | 'bad' | 'quiet' = ''): void {
  Object.assign(byId(id), { textContent: text, className: tone })
}

export function show(id: string, ...children: Node[]): void {
  byId(id).hidden = false
  byId(id).replaceChildren(...children)
}

const SHOWN_DIFF_LINES = 2000

export function diffLines(diff: string): HTMLElement[] {
  const lines = diff.trimEnd().split('\n').slice(2)
  const shown =
    lines.length > SHOWN_DIFF_LINES
      ? [...lines.slice(0, SHOWN_DIFF_LINES), `… and ${lines.length - SHOWN_DIFF_LINES} more lines`]
      : lines
  return shown.map((line) =>
    element('div', { className: { '+': 'good', '-': 'bad' }[line[0] ?? ''] ?? '' }, line),
  )
}
