import { JsonBytes } from './json-bytes'
import type { Provider } from './provider'
import { rewriteResults } from './rewrite'
import type { ShrinkSettings } from './shrink'

export interface RewrittenRequest {
  /** The new body, in pieces so that nothing large is copied. */
  pieces: Uint8Array[]
  model: string | undefined
  /** Tokens in the tool results as they go on, and the figure that a saving is measured from. */
  tokens: number
  baseline: number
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
  const { splices, after, baseline } = rewriteResults(json, provider.results(json), settings)
  const model = json.name(json.member(json.root, 'model'))
  return { pieces: json.spliced(splices), model, tokens: after, baseline }
}
