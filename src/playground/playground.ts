import { startConverting } from './convert'
import { byId } from './dom'
import { startMemory } from './memory'

function showPage(): void {
  const current = location.hash === '#memory' ? 'memory' : 'convert'
  for (const page of ['convert', 'memory']) {
    byId(`${page}-page`).hidden = page !== current
    const link = document.querySelector(`a[href="#${page}"]`)
    if (link) {
      link.ariaCurrent = page === current ? 'page' : null
    }
  }
}

addEventListener('hashchange', showPage)
showPage()
startConverting()
startMemory()
