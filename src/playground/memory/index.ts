import { byId, field } from '../dom'
import { warnOfDraftsOnExit } from './drafts'
import { go, onNavigation, onWrite } from './navigation'
import { showPanel } from './panel'
import { currentPlace, hashOf } from './place'
import { forgetSidebar, showSidebar, startSidebar } from './sidebar'

const KEY_TYPING_PAUSE_MS = 300

export function startMemory(): void {
  startSidebar()
  warnOfDraftsOnExit()
  onNavigation((notice) => showPlace({ notice, takesFocus: true }))
  onWrite(() => {
    forgetSidebar()
    showSidebar()
  })
  byId('memory-page').addEventListener('click', reloadIfLinkIsOpen)

  let keyTimer: number | undefined
  field('key').addEventListener('input', () => {
    clearTimeout(keyTimer)
    keyTimer = setTimeout(() => {
      forgetSidebar()
      showPlace({ takesFocus: false })
    }, KEY_TYPING_PAUSE_MS)
  })
  showPlace({ takesFocus: true })
}

function showPlace(options: { notice?: string; takesFocus: boolean }): void {
  const place = currentPlace()
  if (!place) {
    forgetSidebar()
    return
  }
  // A visit to another page then leads back to this place.
  byId<HTMLAnchorElement>('memory-link').href = hashOf(place)
  showSidebar()
  void showPanel(place, options)
}

/** A browser does nothing for a link to the place that is open, which may be out of sight. */
function reloadIfLinkIsOpen({ target }: MouseEvent): void {
  const place = currentPlace()
  if (place && (target as Element).closest('a')?.hash === location.hash) {
    go(place)
  }
}
