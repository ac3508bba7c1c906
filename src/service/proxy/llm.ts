import { MAX_LLM_REQUEST_BYTES } from '../../engine/core/limits'
import { chooseTokenizer } from '../../engine/tokens/tokenizer'
import { JsonBytes } from '../../engine/tool-results/json-bytes'
import type { Provider } from '../../engine/tool-results/provider'
import { rewriteResults } from '../../engine/tool-results/rewrite'
import { isReadableCoding, readBytes } from '../../http/body'
import { savingsHeaders } from '../../http/savings'
import type { Upstream } from '../settings/upstreams'
import { relayTo, respondRelayed } from './relay'

/** Shrinks the tool results inside a request. Every other byte goes up as sent, and the answer streams back. */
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

    const json = new JsonBytes(await readBytes(request, MAX_LLM_REQUEST_BYTES))
    let pieces = [json.bytes]
    let headers: Record<string, string> = { 'X-Toon-Skipped': 'invalid-json' }
    try {
      const { splices, after, baseline } = rewriteResults(json, provider.results(json), upstream)
      const model = json.name(json.members(json.root, 'model').model) ?? ''
      pieces = json.spliced(splices)
      headers = savingsHeaders({
        tokens: after,
        baseline,
        tokenizer: chooseTokenizer({ tokenizer: 'o200k_base', model }),
      })
    } catch {
      // The provider will say what is wrong with the request better than we could.
    }
    return respondRelayed(await relay(pieces), headers)
  }
