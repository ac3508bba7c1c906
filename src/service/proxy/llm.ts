import { MAX_LLM_REQUEST_BYTES } from '../../engine/core/limits'
import { chooseTokenizer } from '../../engine/tokens/tokenizer'
import { rewriteLlmRequest } from '../../engine/tool-results/llm-request'
import type { Provider } from '../../engine/tool-results/provider'
import { isReadableCoding, readBytes } from '../../http/body'
import { savingsHeaders } from '../../http/savings'
import type { Upstream } from '../settings/upstreams'
import { relayTo, respondRelayed } from './relay'

/**
 * Shrinks the tool results inside a request. Every other byte goes up as sent, and the answer
 * streams back.
 */
export const proxyLlm =
  (provider: Provider) =>
  async (request: Request, upstream: Upstream, path: string): Promise<Response> => {
    const relay = relayTo(request, upstream, path)
    if (request.method !== 'POST' || !provider.paths.test(path)) {
      return respondRelayed(await relay())
    }
    if (!isReadableCoding(request.headers.get('content-encoding'))) {
      return respondRelayed(await relay(), { 'X-Toon-Skipped': 'bad-encoding' })
    }

    const body = await readBytes(request, MAX_LLM_REQUEST_BYTES)
    const { pieces, headers } = rewriteOrKeep(body, provider, upstream)
    return respondRelayed(await relay(pieces), headers)
  }

/** The body to send upstream, and the response headers that say what was done to it. */
function rewriteOrKeep(
  body: Uint8Array,
  provider: Provider,
  upstream: Upstream,
): { pieces: Uint8Array[]; headers: Record<string, string> } {
  try {
    const { pieces, model, tokens, baseline } = rewriteLlmRequest(body, provider, upstream)
    // Some APIs name the model in the path. Its vocabulary is then unknown, and the count
    // approximate.
    const tokenizer = chooseTokenizer({ tokenizer: 'o200k_base', model: model ?? '' })
    return { pieces, headers: savingsHeaders({ tokens, baseline, tokenizer }) }
  } catch {
    // The provider will say what is wrong with the request better than we could.
    return { pieces: [body], headers: { 'X-Toon-Skipped': 'invalid-json' } }
  }
}
