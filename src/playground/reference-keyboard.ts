// Swagger UI puts Execute after every parameter, and drops the focus when it is pressed.

/** The viewer takes a typed value only after a pause of 350 ms. */
const TYPING_PAUSE_MS = 400

export function helpKeyboard(viewer: HTMLElement): void {
  viewer.addEventListener('keydown', executeOnShortcut, { capture: true })
  viewer.addEventListener('click', keepFocusAtExecute, { capture: true })
}

function executeOnShortcut(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) {
    return
  }
  const operation = (event.target as Element).closest('.opblock.is-open')
  if (!operation) {
    return
  }
  event.preventDefault()
  event.stopPropagation()
  if (!event.repeat) {
    setTimeout(() => operation.querySelector<HTMLElement>('.execute')?.click(), TYPING_PAUSE_MS)
  }
}

/** The button is disabled during its request, so the focus goes to the box around it. */
function keepFocusAtExecute({ target }: MouseEvent): void {
  const box = (target as Element).closest('.execute')?.parentElement
  if (box) {
    Object.assign(box, { tabIndex: -1, role: 'group', ariaLabel: 'Run the request' })
    box.focus()
  }
}
