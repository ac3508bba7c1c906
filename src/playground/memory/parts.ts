import { diffLines, element, quiet } from '../dom'

type Child = Node | string

export const toolbar = (...children: Child[]): HTMLElement =>
  element('div', { className: 'toolbar' }, ...children)

export const callout = (tone: 'done' | 'caution' | 'failure', ...children: Child[]): HTMLElement =>
  element('div', { className: `callout ${tone}` }, ...children)

export function failure(error: unknown): HTMLElement {
  const message = error instanceof Error ? error.message : String(error)
  return Object.assign(callout('failure', message), { role: 'alert' })
}

/** Long text scrolls, so the keyboard must be able to reach it. */
export function textBlock(label: string, ...children: Child[]): HTMLElement {
  return element('pre', { tabIndex: 0, role: 'region', ariaLabel: label }, ...children)
}

export function diffBlock(label: string, diff: string): HTMLElement {
  return diff ? textBlock(label, ...diffLines(diff)) : quiet('The text is the same.')
}

export function timeOf(timestamp: string): string {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
}

/** A button that runs one task at a time, and shows a failure after the toolbar that holds it. */
export function action(
  label: string,
  task: (button: HTMLButtonElement) => Promise<void>,
  className = '',
): HTMLButtonElement {
  const button = element('button', { type: 'button', className }, label)
  let shownFailure: HTMLElement | undefined
  button.onclick = async () => {
    // `disabled` would drop the keyboard's focus.
    if (button.ariaDisabled) {
      return
    }
    button.ariaDisabled = 'true'
    shownFailure?.remove()
    try {
      await task(button)
    } catch (error) {
      shownFailure = failure(error)
      button.parentElement?.after(shownFailure)
      shownFailure.scrollIntoView({ block: 'nearest' })
    } finally {
      button.ariaDisabled = null
    }
  }
  return button
}

export interface Page {
  items: HTMLElement[]
  cursor: string | null
}

/** A list, with a button that adds the next page for as long as there is one. */
export function pagedList(
  first: Page,
  moreLabel: string,
  loadPage: (cursor: string) => Promise<Page>,
): HTMLElement {
  const list = element('ul', { className: 'rows' }, ...first.items)
  let { cursor } = first
  const more = action(moreLabel, async () => {
    const page = await loadPage(cursor ?? '')
    cursor = page.cursor
    list.append(...page.items)
    page.items[0]?.querySelector('a')?.focus()
    more.hidden = cursor === null
  })
  more.hidden = cursor === null
  return element('div', {}, list, toolbar(more))
}
