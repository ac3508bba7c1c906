import { byId, element } from '../dom'

const CONFIRMATION_MS = 2000

/** Makes a button copy this text, and say whether it did. */
export function offerCopy(buttonId: string, text: string): void {
  const button = byId(buttonId)
  button.dataset.label ??= button.textContent ?? ''
  const restoreLabel = (): void => {
    button.textContent = button.dataset.label ?? ''
  }
  restoreLabel()
  button.onclick = async () => {
    button.textContent = (await copy(text)) ? 'Copied' : 'Could not copy'
    button.focus()
    setTimeout(restoreLabel, CONFIRMATION_MS)
  }
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text)
    return true
  } catch {
    // A page served over plain HTTP from another machine has no Clipboard API.
    const holder = element('textarea', { value: text, className: 'offscreen' })
    document.body.append(holder)
    holder.select()
    const isCopied = document.execCommand('copy')
    holder.remove()
    return isCopied
  }
}
