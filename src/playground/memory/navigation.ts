import { hashOf, type Place } from './place'

type Listener = (notice?: string) => void

let listener: Listener | undefined

/** Calls back whenever the place must be shown anew. */
export function onNavigation(callback: Listener): void {
  listener = callback
  addEventListener('hashchange', () => callback())
}

/** Opens a place, or reloads it if it is open. A notice reports a write that led there. */
export function go(place: Place, notice?: string): void {
  if (hashOf(place) !== location.hash) {
    history.pushState(null, '', hashOf(place))
  }
  listener?.(notice)
}

/** Reports a write. Someone who has left `origin` in the meantime stays where they are. */
export function finishWrite(origin: Element, place: Place, notice: string): void {
  dispatchEvent(new Event('memory-written'))
  if (origin.checkVisibility()) {
    go(place, notice)
  }
}

export function onWrite(callback: () => void): void {
  addEventListener('memory-written', callback)
}
