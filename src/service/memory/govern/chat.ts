import { z } from 'zod'
import { MIB } from '../../../engine/core/limits'
import { Problem } from '../../../engine/core/problem'
import { quoted } from '../../../engine/core/text'
import { concat, readUpTo, streamOf } from '../../../http/stream'
import { forward } from '../../proxy/forward'
import type { Upstream } from '../../settings/upstreams'

/** A reasoning model spends its budget on thought first, and with less it may return nothing. */
export const MIN_OUTPUT_TOKENS = 4096
const DEFAULT_TIMEOUT_MS = 120_000
const MAX_RETRIES = 2
const MAX_RETRY_WAIT_MS = 5000

const completion = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({ content: z.string().nullish() }),
      }),
    ],
    z.unknown(),
  ),
})

export type Reply = { answer: string } | { error: string }

export interface Question {
  model: string
  /** As JSON. A panel shares these bytes, since the fact in them may be a whole document. */
  messages: Uint8Array
  max_completion_tokens: number
}

/** Asks one model. Whatever is not a whole answer is an error, and an upstream's own text is never repeated: it may hold a secret. */
export async function askModel(
  caller: Request,
  upstream: Upstream,
  question: Question,
): Promise<Reply> {
  const url = new URL(`${upstream.url.replace(/(\/v1)?\/?$/, '')}/v1/chat/completions`)
  const timeout_ms = upstream.timeout_ms ?? DEFAULT_TIMEOUT_MS
  const headers = new Headers({ 'content-type': 'application/json' })
  const pieces = [
    Buffer.from(`{"model":${JSON.stringify(question.model)},"messages":`),
    question.messages,
    Buffer.from(`,"max_completion_tokens":${question.max_completion_tokens}}`),
  ]
  try {
    for (let retries = 0; ; retries++) {
      const response = await forward(caller, { ...upstream, timeout_ms }, url, {
        method: 'POST',
        headers,
        body: streamOf(pieces),
      })
      if (response.ok) {
        return await replyIn(response, timeout_ms)
      }
      await response.body?.cancel()
      const waitMs =
        1000 *
        Number(response.headers.get('retry-after')?.match(/^[\d.]+$/)?.[0] ?? 0.5 * 2 ** retries)
      if (response.status !== 429 || retries === MAX_RETRIES || !(waitMs <= MAX_RETRY_WAIT_MS)) {
        return { error: `The upstream answered HTTP ${response.status}.` }
      }
      await new Promise((resume) => setTimeout(resume, waitMs))
    }
  } catch (error) {
    return {
      error: error instanceof Problem ? error.message : 'The answer was not a chat completion.',
    }
  }
}

async function replyIn(response: Response, timeoutMs: number): Promise<Reply> {
  const { chunks, state, replay } = await readUpTo(response.body, MIB, { waitMs: timeoutMs })
  if (state !== 'whole') {
    await replay()
      .cancel()
      .catch(() => {})
    return {
      error:
        state === 'slow'
          ? `The answer did not end within ${timeoutMs} ms.`
          : 'The answer broke off, or was too long.',
    }
  }
  const [{ finish_reason, message }] = completion.parse(
    JSON.parse(new TextDecoder().decode(concat(chunks))),
  ).choices
  if (finish_reason !== 'stop') {
    return {
      error: `The model finished with ${quoted(finish_reason ?? 'no reason', 30)}, not "stop".`,
    }
  }
  // Some models put their reasoning in the answer.
  const answer = (message.content ?? '').split('</think>').at(-1)!.trim()
  return answer ? { answer: answer.toWellFormed() } : { error: 'The model gave an empty answer.' }
}
