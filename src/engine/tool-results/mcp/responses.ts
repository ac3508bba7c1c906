import type { Span } from '../../toon/fault'
import { JsonBytes, type Splice } from '../json-bytes'
import { textsOf } from '../provider'
import { rewriteResults } from '../rewrite'
import { leavingAll, type McpSettings, type StashTarget } from '../settings'
import type { PendingStash, ResultOutcome } from '../shrink'
import type { ToolCall } from '../tool-call'
import { idOf, type McpRequest, type McpRequests, messagesIn } from './requests'
import { dropIfRepeated, moveToText, withOneBaseline } from './structured'
import { type ListedTokens, rewriteToolList } from './tool-list'

export interface RewrittenMessage {
  /** Undefined if nothing in the message changes. */
  text: string | undefined
  outcomes: ResultOutcome[]
  stashes: PendingStash[]
  /** One for each page of tools. */
  lists: ListedTokens[]
  /** The ids of the requests that it answers. */
  answered: string[]
}

/**
 * Rewrites the tool lists and results in a server's message, where it answers one of `requests`.
 * Undefined if the message cannot be walked as JSON in UTF-8; it should then go on as it is.
 */
export function rewriteMcpMessage(
  serverMessage: Uint8Array,
  requests: McpRequests,
  settings: McpSettings,
  target?: StashTarget,
): RewrittenMessage | undefined {
  try {
    const json = new JsonBytes(serverMessage)
    const message: RewrittenMessage = {
      text: undefined,
      outcomes: [],
      stashes: [],
      lists: [],
      answered: [],
    }
    const splices: Splice[] = []
    for (const { id, request, span, result } of responsesIn(json, requests)) {
      message.answered.push(id)
      if (request.method === 'own-query' && request.response) {
        splices.push({ ...json.exactly(span), bytes: Buffer.from(request.response) })
      } else if (result && request.method === 'tools/list') {
        const list = rewriteToolList(json, result, request.isFirstPage, settings)
        splices.push(...list.splices)
        message.lists.push(list.tokens)
      } else if (result && request.method === 'tools/call') {
        const bytes = json.bytes.subarray(result.start, result.end)
        const rewritten = rewriteCallResult(bytes, request.call, settings, target)
        splices.push(...(rewritten.bytes === bytes ? [] : [{ ...result, bytes: rewritten.bytes }]))
        message.outcomes = message.outcomes.concat(rewritten.outcomes)
        message.stashes.push(...rewritten.stashes)
      }
    }
    return { ...message, text: splices.length > 0 ? decode(json.spliced(splices)) : undefined }
  } catch {
    return undefined
  }
}

/** Settings under which nothing but the choice of tools applies. */
export function withoutRewriting(settings: McpSettings): McpSettings {
  return { ...leavingAll(settings), structured: 'keep' }
}

function rewriteCallResult(
  bytes: Uint8Array,
  call: ToolCall,
  settings: McpSettings,
  target: StashTarget | undefined,
): { bytes: Uint8Array; outcomes: ResultOutcome[]; stashes: PendingStash[] } {
  const given = new JsonBytes(bytes)
  const dropStructured = settings.transform === 1 ? dropIfRepeated : moveToText
  const json =
    settings.structured === 'drop'
      ? new JsonBytes(joined(given, dropStructured(given, given.root)))
      : given

  const { content, structuredContent, isError } = json.members(
    json.root,
    'content',
    'structuredContent',
    'isError',
  )
  const results = Array.from(textsOf(json, content), (span) => ({
    span,
    call,
    isError: json.isTrue(isError),
  }))
  const { splices, outcomes, stashes } = rewriteResults(json, results, settings, target)
  const givenTexts = [...textsOf(given, given.member(given.root, 'content'))]
  const counted = results.length > givenTexts.length ? withOneBaseline(outcomes, given) : outcomes
  return {
    bytes: joined(json, splices),
    outcomes: json.isObject(structuredContent) ? outcomes.map(withoutSaving) : counted,
    stashes,
  }
}

/**
 * Several clients show the model only the structured content, so a smaller text may save nothing.
 */
function withoutSaving(outcome: ResultOutcome): ResultOutcome {
  return { ...outcome, baseline: outcome.after, reason: outcome.reason ?? 'structured-content' }
}

function* responsesIn(
  json: JsonBytes,
  requests: McpRequests,
): Generator<{ id: string; request: McpRequest; span: Span; result: Span | undefined }> {
  for (const message of messagesIn(json)) {
    const members = json.members(message, 'id', 'method', 'result')
    // The server's own requests have ids too, which may equal the client's.
    if (!members.id || members.method) {
      continue
    }
    const id = idOf(json, members.id)
    const request = requests.get(id)
    if (request) {
      yield { id, request, span: message, result: members.result }
    }
  }
}

function joined(json: JsonBytes, splices: Splice[]): Uint8Array {
  return splices.length > 0 ? Buffer.concat(json.spliced(splices)) : json.bytes
}

function decode(pieces: Uint8Array[]): string {
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: false }).decode(Buffer.concat(pieces))
}
