import { refusalOf } from '../../engine/tool-results/mcp/own-responses'
import type { ClientMessage, McpRequests } from '../../engine/tool-results/mcp/requests'
import {
  type RewrittenMessage,
  rewriteMcpMessage,
  withoutRewriting,
} from '../../engine/tool-results/mcp/responses'
import type { McpSettings } from '../../engine/tool-results/settings'
import { respondToQuery, rewriteAndStash, type StashStore } from '../stash/stash'

/**
 * Our own response to a client's message, or undefined if the message must go to the server.
 * A batch does go, so that its responses come back together. Our answers to its queries then take
 * the place of the server's errors for a tool that it does not have.
 */
export async function ownResponseTo(
  message: ClientMessage,
  stash: StashStore,
  onQueryAnswer: (texts: string[]) => void,
): Promise<string | undefined> {
  if (message.forbiddenTool !== undefined) {
    return refusalOf(message)
  }
  for (const [id, request] of message.requests) {
    if (request.method === 'own-query') {
      const { response, texts } = await respondToQuery(stash, { id, arguments: request.arguments })
      onQueryAnswer(texts)
      if (!message.isBatch) {
        return response
      }
      request.response = response
    }
  }
  return undefined
}

/**
 * Rewrites a server's message, for the proxy and the command. Under shadow the figures are what
 * would have been, while only the choice of tools is applied.
 */
export async function rewriteServerMessage(
  bytes: Uint8Array,
  requests: McpRequests,
  settings: McpSettings,
  stash: StashStore,
): Promise<RewrittenMessage | undefined> {
  if (settings.mode === 'live') {
    return rewriteAndStash(stash, (target) => rewriteMcpMessage(bytes, requests, settings, target))
  }
  const measured = rewriteMcpMessage(bytes, requests, settings, {
    owner: stash.owner,
    failed: new Set(),
  })
  const sent = settings.tools && rewriteMcpMessage(bytes, requests, withoutRewriting(settings))
  return measured && { ...measured, text: sent?.text }
}
