import { JsonBytes } from './json-bytes'
import type { Provider } from './provider'
import { rewriteResults } from './rewrite'
import type { ShrinkSettings } from './settings'
import type { ResultOutcome } from './shrink'

export interface RewrittenRequest {
  /** The new body, in pieces so that nothing large is copied. */
  pieces: Uint8Array[]
  model: string | undefined
  outcomes: ResultOutcome[]
}

/**
 * Shrinks the tool results in the body of a request to an LLM API, and keeps every other byte.
 * Throws if the body cannot be walked as JSON.
 */
export function rewriteLlmRequest(
  body: Uint8Array,
  provider: Provider,
  settings: ShrinkSettings,
): RewrittenRequest {
  const json = new JsonBytes(body)
  const { splices, outcomes } = rewriteResults(json, provider.results(json), settings)
  const model = json.name(json.member(json.root, 'model'))
  return { pieces: json.spliced(splices), model, outcomes }
}
