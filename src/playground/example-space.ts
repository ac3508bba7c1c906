import guardrails from '../../examples/team/guardrails.toon'
import journal from '../../examples/team/journal.toon'
import registry from '../../examples/team/registry.toon'
import rules from '../../examples/team/rules.toon'
import { call } from './api'
import { field, say } from './dom'
import { apiKey } from './key'

const DOCUMENTS = { guardrails, journal, registry, rules }

/** Writes the documents that the reference page's examples use, and replaces none. */
export async function createExampleSpace(): Promise<void> {
  if (!apiKey()) {
    say('example-status', 'Enter an API key first.', 'bad')
    field('key').focus()
    return
  }
  say('example-status', 'Creating…')
  const created: string[] = []
  for (const [name, text] of Object.entries(DOCUMENTS)) {
    const { ok, code, error } = await call(`/v1/memory/example/docs/${name}`, {}, text, {
      method: 'PUT',
      headers: { 'content-type': 'application/toon', 'if-none-match': '*' },
    })
    if (ok) {
      created.push(name)
    } else if (code !== 'stale-write') {
      say('example-status', `“${name}” could not be written. ${error}`, 'bad')
      return
    }
  }
  const outcome = created.length > 0 ? `Created ${created.join(', ')}.` : 'Nothing was changed.'
  say('example-status', `The example space is ready. ${outcome}`, 'good')
}
