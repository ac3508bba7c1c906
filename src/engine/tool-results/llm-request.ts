import { definitionTokens } from './definitions'
import { JsonBytes } from './json-bytes'
import type { ListedTokens } from './mcp/tool-list'
import type { Provider } from './provider'
import { rewriteResults } from './rewrite'
import type { ShrinkSettings, StashTarget } from './settings'
import type { PendingStash, ResultOutcome } from './shrink'

export interface RewrittenRequest {
  /** The new body, in pieces so that nothing large is copied. */
  pieces: Uint8Array[]
  model: string | undefined
  outcomes: ResultOutcome[]
  stashes: PendingStash[]
}

/**
 * Shrinks the tool results in the body of a request to an LLM API, and keeps every other byte.
 * Throws if the body cannot be walked as JSON.
 */
export function rewriteLlmRequest(
  body: Uint8Array,
  provider: Provider,
  settings: ShrinkSettings,
  target?: StashTarget,
): RewrittenRequest & { tools: ListedTokens } {
  const json = new JsonBytes(body)
  const { splices, outcomes, stashes } = rewriteResults(
    json,
    provider.results(json),
    settings,
    target,
  )
  const { model, tools } = json.members(json.root, 'model', 'tools')
  return {
    pieces: json.spliced(splices),
    model: json.name(model),
    outcomes,
    stashes,
    tools: definitionTokens(json, tools),
  }
}
