import { z } from 'zod'
import { Problem } from '../../engine/core/problem'
import { getOwn, isObject, type Value, type ValueObject } from '../../engine/core/value'
import { wildcard } from '../../engine/core/wildcard'
import { outputOptions, whole } from '../../engine/pipeline/options'
import { type Rendered, render } from '../../engine/pipeline/render'
import type { Source } from '../../engine/pipeline/source'
import type { View } from '../../engine/pipeline/view'
import { type Content, loadObject } from './content'
import { loadReferences } from './reference'
import type { Bucket } from './storage/bucket'
import { documentKey } from './storage/layout'

export const contextArguments = z.object({
  load: z
    .array(z.string())
    .max(50)
    .describe('References, most important first: `doc`, `doc#path` or `doc@lens`.'),
  model: outputOptions.model.describe(
    "The reader's model. Its guardrails are always included, and its vocabulary is counted with.",
  ),
  max_tokens: whole(
    'The answer never exceeds this. References that were left out are named under `_omitted`.',
    1,
  ),
})

type ContextRequest = z.output<typeof contextArguments>

/** Several references as one object. Under a budget each is whole or left out, and earlier ones come first. */
export async function renderContext(
  bucket: Bucket,
  space: string,
  { load, model, max_tokens }: ContextRequest,
  view: View,
): Promise<Rendered> {
  const references = [...new Set(load)]
  const [{ values, contents }, guardrails] = await Promise.all([
    loadReferences(bucket, space, references),
    model === undefined ? undefined : loadObject(bucket, documentKey({ space, doc: 'guardrails' })),
  ])
  if (guardrails) {
    contents.set('guardrails', guardrails.content)
  }
  const always: ValueObject = guardrails
    ? { _guardrails: guardrailsFor(guardrails.content, model!) }
    : {}
  const baseline: Source['baseline'] = (tokenizer) =>
    [...contents.values()].reduce((sum, content) => sum + content.baseline(tokenizer), 0)
  const write = (value: Value): Rendered =>
    render(
      { value, format: 'toon', notes: [], baseline },
      { ...view, counts: view.counts || max_tokens !== undefined },
    )
  const tokensOf = (rendered: Rendered): number => rendered.savings!.tokens
  const finish = (rendered: Rendered): Rendered => ({
    ...rendered,
    savings: view.counts ? rendered.savings : undefined,
  })

  const parts = references.map((ref, index) => ({ ref, value: values[index]!, tokens: 0 }))
  const compose = (kept: typeof parts): Rendered => {
    const omitted = parts
      .filter((part) => !kept.includes(part))
      .map(({ ref, tokens }) => ({ ref, tokens }))
    return write({
      ...always,
      ...Object.fromEntries(kept.map(({ ref, value }) => [ref, value])),
      ...(omitted.length > 0 && { _omitted: omitted }),
    })
  }
  const whole = compose(parts)
  if (max_tokens === undefined || tokensOf(whole) <= max_tokens) {
    return finish(whole)
  }

  for (const part of parts) {
    part.tokens = tokensOf(write({ [part.ref]: part.value }))
  }
  const kept: typeof parts = []
  let best = compose(kept)
  for (const part of parts) {
    const tried = part.tokens > max_tokens ? undefined : compose([...kept, part])
    if (!tried || tokensOf(tried) > max_tokens) {
      continue
    }
    kept.push(part)
    best = tried
  }
  if (tokensOf(best) <= max_tokens) {
    return finish(best)
  }
  const smallest = Math.min(tokensOf(best), tokensOf(whole))
  const detail = `${max_tokens} tokens cannot hold even the guardrails and the list of what was left out. The smallest budget that would is ${smallest}.`
  throw new Problem('budget-too-small', detail, { min_tokens: smallest })
}

/** A guardrails document that cannot be read is an error: going on without it would drop them in silence. */
function guardrailsFor({ value }: Content, model: string): Value[] {
  const rows = isObject(value) ? getOwn(value, 'guardrails') : undefined
  if (
    !Array.isArray(rows) ||
    !rows.every((row) => isObject(row) && typeof row.model === 'string')
  ) {
    throw new Problem(
      'invalid-document',
      'The document "guardrails" needs a table "guardrails" with text in its column "model".',
      { hint: 'Write * for a row that holds for every model.' },
    )
  }
  const names = [model, model.replace(/^.*\//, '')].map((name) => name.toLowerCase())
  return rows.filter((row) =>
    names.some(wildcard(String((row as ValueObject).model).toLowerCase())),
  )
}
