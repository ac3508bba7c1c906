import { quoted } from '../../../engine/core/text'
import type { Value } from '../../../engine/core/value'
import { writeToon } from '../../../engine/toon/write'
import type { Upstream } from '../../settings/upstreams'
import { askModel, MIN_OUTPUT_TOKENS } from './chat'
import { choiceIn, normalise, type Verdict, verdictOn } from './verdict'

export interface Probe {
  ref: string
  question: string
  choices?: string[]
  max_output_tokens?: number
}

type Member = { upstream: string; model: string }

export type Drift = {
  verdict: Verdict
  agreement: number
  outlier: Member | null
  advice: string
  answers: (Member & { answer: string; normalised: string })[]
  errors: (Member & { error: string })[]
}

const ADVICE: Record<Verdict, string> = {
  agreed: 'The fact reads one way.',
  outlier: 'One model reads it differently. Profile that model, or give it a guardrail.',
  ambiguous: 'The fact is read in several ways. Fix the fact.',
  inconclusive: 'Fewer than two models answered. See the errors.',
}

/** Puts one fact and one question to each model of a panel, and compares what they say. */
export async function probeDrift(
  caller: Request,
  fact: Value,
  probe: Probe,
  panel: { upstream: Upstream; model: string }[],
): Promise<Drift> {
  const { ref, question, choices, max_output_tokens = 0 } = probe
  const form = choices
    ? `Reply with exactly one of these and nothing else: ${choices.map((choice) => JSON.stringify(choice)).join(', ')}.`
    : 'Reply with the shortest possible answer and nothing else.'
  const content = `Answer from this memory alone. It is in TOON.\n\n${writeToon({ [ref]: fact })}\n\nQuestion: ${question}\n${form}`
  const messages = Buffer.from(JSON.stringify([{ role: 'user', content }]))
  const max_completion_tokens = Math.max(max_output_tokens, MIN_OUTPUT_TOKENS)
  const replies = await Promise.all(
    panel.map(({ upstream, model }) =>
      askModel(caller, upstream, { model, messages, max_completion_tokens }),
    ),
  )

  const answers: Drift['answers'] = []
  const errors: Drift['errors'] = []
  for (const [index, reply] of replies.entries()) {
    const member = { upstream: panel[index]!.upstream.name, model: panel[index]!.model }
    if ('error' in reply) {
      errors.push({ ...member, ...reply })
      continue
    }
    const normalised = choices ? choiceIn(reply.answer, choices) : normalise(reply.answer)
    if (normalised) {
      answers.push({ ...member, ...reply, normalised })
    } else {
      errors.push({
        ...member,
        error: `The answer ${quoted(reply.answer, 200)} is ${choices ? 'not one of the choices' : 'empty'}.`,
      })
    }
  }
  const { verdict, agreement, outlier } = verdictOn(answers.map(({ normalised }) => normalised))
  const odd = answers[outlier ?? -1]
  return {
    verdict,
    agreement,
    outlier: odd ? { upstream: odd.upstream, model: odd.model } : null,
    advice: ADVICE[verdict],
    answers,
    errors,
  }
}
