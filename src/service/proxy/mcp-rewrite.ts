import type { McpRequests } from '../../engine/tool-results/mcp/requests'
import {
  type RewrittenMessage,
  rewriteMcpMessage,
  withoutRewriting,
} from '../../engine/tool-results/mcp/responses'
import type { McpSettings } from '../../engine/tool-results/settings'
import { rewriteAndStash, type StashStore } from '../stash/stash'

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
