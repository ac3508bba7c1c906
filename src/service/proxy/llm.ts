import { Problem } from '../../engine/core/problem'
import { rewriteLlmRequest } from '../../engine/tool-results/llm-request'
import type { ListedTokens } from '../../engine/tool-results/mcp/tool-list'
import type { Provider } from '../../engine/tool-results/provider'
import { type StashTarget, usesStash } from '../../engine/tool-results/settings'
import type { ResultOutcome } from '../../engine/tool-results/shrink'
import type { SkipReason } from '../../engine/tool-results/transform'
import { forbidsTransform, setHeaders } from '../../http/headers'
import { isReadableCoding } from '../../http/inflate'
import { toolResultHeaders } from '../../http/savings'
import { rewriteAndStash } from '../stash/stash'
import type { Exchange } from './exchange'
import { isWebSocketRequest } from './headers'
import { passOn } from './pass-on'
import { type Relayed, readForRelay, relayTo } from './relay'
import { passOnReadingUsage } from './reported-usage'

const RESPONSES_PATH = /\/responses\/?$/
/** A provider bills nothing for these, so nothing is saved on them. */
const COUNTING_PATH = /(count_tokens|input_tokens|countTokens|count-tokens:rawPredict)\/?$/
const MODEL_IN_PATH = /\/models?\/([^/]+?)(?::\w+$|%3A\w+$|\/invoke)/i
const SIGNING_SCHEME = /^(AWS4-|Signature )/i

/** A request that has been sent, and the response headers that say what was done to it. */
interface Sent {
  relayed: Promise<Relayed>
  report: Record<string, string>
  /** Set if the request was read. */
  measured?: { outcomes: ResultOutcome[]; tools: ListedTokens }
}

/**
 * Shrinks the tool results inside a request, if one of the providers knows its path. Every other
 * byte goes up as sent, and the answer streams back.
 */
export const proxyLlm =
  (...providers: Provider[]) =>
  async (exchange: Exchange): Promise<Response> => {
    const { relayed, report, measured } = await send(exchange, providers)
    const { response, headers } = await relayed
    setHeaders(headers, report)
    if (!measured) {
      return passOn(exchange, response, headers)
    }
    const { usage, upstream, path } = exchange
    if (!response.ok || COUNTING_PATH.test(path)) {
      usage.addResults([])
      return passOn(exchange, response, headers)
    }
    const { definitions, added } = measured.tools
    usage.addResults(measured.outcomes)
    usage.addToolLists([
      usesStash(upstream) ? measured.tools : { definitions: definitions + added, added: 0 },
    ])
    return passOnReadingUsage(exchange, response, headers)
  }

/** It returns before the response begins, so that the body is not held while the model thinks. */
async function send(exchange: Exchange, providers: Provider[]): Promise<Sent> {
  const { request, upstream, path } = exchange
  const relay = relayTo(exchange)
  // Results inside a WebSocket would not shrink. Codex falls back to HTTP at once only on a 426.
  if (isWebSocketRequest(request) && RESPONSES_PATH.test(path)) {
    throw new Problem('use-http', 'The Responses API is proxied over HTTP only.')
  }
  const provider = providers.find(({ paths }) => paths.test(path))
  if (request.method !== 'POST' || !provider) {
    return { relayed: relay(), report: {} }
  }
  const reason = reasonToPassThrough(request)
  if (reason) {
    return { relayed: relay(), report: { 'X-Toon-Skipped': reason } }
  }

  const { bytes: body, unchanged } = await readForRelay(exchange)
  try {
    const { stash, usage } = exchange
    const rewrite = (target: StashTarget) => rewriteLlmRequest(body, provider, upstream, target)
    const isShadow = upstream.mode === 'shadow'
    const { pieces, model, outcomes, tools } = isShadow
      ? rewrite({ owner: stash.owner, failed: new Set() })
      : await rewriteAndStash(stash, rewrite)
    usage.facts.model = model ?? MODEL_IN_PATH.exec(path)?.[1] ?? null
    const measured = { outcomes, tools }
    if (isShadow) {
      return { relayed: relay(unchanged), report: { 'X-Toon-Skipped': 'shadow' }, measured }
    }
    // With no model in the body its vocabulary is unknown, and the count approximate.
    return { relayed: relay(pieces), report: toolResultHeaders(outcomes, model ?? ''), measured }
  } catch {
    // The provider will say what is wrong with the request better than we could.
    return { relayed: relay(unchanged), report: { 'X-Toon-Skipped': 'invalid-json' } }
  }
}

/** Why a request's body must go on byte for byte. */
function reasonToPassThrough({ headers, url }: Request): SkipReason | undefined {
  if (forbidsTransform(headers)) {
    return 'no-transform'
  }
  const isSigned =
    SIGNING_SCHEME.test(headers.get('authorization') ?? '') ||
    headers.has('signature') ||
    new URL(url).searchParams.has('X-Amz-Signature')
  if (isSigned) {
    return 'signed'
  }
  return isReadableCoding(headers.get('content-encoding')) ? undefined : 'bad-encoding'
}
