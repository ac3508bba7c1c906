import { startConverting } from './convert/page'
import { byId } from './dom'
import { rememberKey } from './key'
import { startMemory } from './memory'
import { startUsage } from './usage/page'

const PAGES = ['convert', 'memory', 'usage']

let hasStartedConverting = false

/** The start of the hash names the page. The rest, as in `#memory/team`, is that page's own. */
function showPage(): void {
  const [name] = location.hash.slice(1).split(/[/?]/)
  const current = PAGES.find((page) => page === name) ?? 'convert'
  for (const page of PAGES) {
    byId(`${page}-page`).hidden = page !== current
    byId(`${page}-link`).ariaCurrent = page === current ? 'page' : null
  }
  // Converting the sample behind another page would put requests in the usage ledger.
  if (current === 'convert' && !hasStartedConverting) {
    hasStartedConverting = true
    startConverting()
  }
}

addEventListener('hashchange', showPage)
rememberKey()
showPage()
startMemory()
startUsage()
