// Transform 2 is pinned by test/engine/pins.test.js. To write results in another way, add a
// version.

import { applyEdits } from '../../core/edit'
import { Problem } from '../../core/problem'
import { writeJson } from '../../formats/json'
import { sliceOf, type ViewOptions } from '../../pipeline/options'
import { applySlice } from '../../slice/slice'
import { countTokens } from '../../tokens/count'
import { mainPieceOf } from '../stash/content'
import { handleOf } from '../stash/handle'
import { previewOf } from '../stash/preview'
import { isEnvelope } from '../tool-kinds'
import type { SkipReason, TransformContext, TransformOutput } from '../transform'
import { HINT } from '../transform-1'
import { fillsText, findData, type Piece } from './find-data'
import { minify, type RewrittenText, rewriteText } from './rewrite-text'

/** The result as it would go on: rewritten, or as it came. */
interface Candidate extends RewrittenText {
  tokens: number
}

/**
 * Shrinks the data inside a result's text. What is then still too large is stashed, or cut to the
 * rule's budget.
 */
export function transform2(
  text: string,
  tokens: number,
  context: TransformContext,
): TransformOutput | SkipReason {
  const {
    match: _match,
    skip: _skip,
    stash: _stash,
    max_tokens: budget,
    ...shaping
  } = context.rule ?? {}
  const whole = rewriteWhole(text, tokens, shaping, context)
  const cost = whole?.tokens ?? tokens
  const limit = Math.min(context.stash?.budget ?? Infinity, budget ?? Infinity)
  if (cost <= limit) {
    return whole ? outputOf(whole, tokens, context) : reasonFor(text, context)
  }

  const kept = keptText(text, shaping, context)
  const partial = (handle?: string): TransformOutput => {
    const minified = minify(whole?.minified ?? text)
    const write = (room: number): RewrittenText => ({
      text: previewOf(kept, room, handle),
      form: 'preview',
      minified,
    })
    return outputOf(fitted(limit, context, write), tokens, context)
  }
  if (context.stash) {
    const handle = handleOf(context.stash.owner, kept)
    const preview = partial(handle)
    // A rule's budget may have no room for the handle, and then nobody could ask for the rest.
    if (preview.json.includes(handle)) {
      return { ...preview, stashed: { handle, text: kept, budget: limit } }
    }
  }
  const cut = cutRows(text, { ...shaping, max_tokens: limit }, context)
  return cut ? outputOf(cut, tokens, context) : partial()
}

/**
 * The result with nothing left out but what its rule leaves out. Undefined if that saves nothing.
 */
function rewriteWhole(
  text: string,
  tokens: number,
  shaping: ViewOptions,
  context: TransformContext,
): Candidate | undefined {
  const rewritten = rewriteFor(text, shaping, context)
  if (!rewritten) {
    return undefined
  }
  const candidate = counted(withHint(rewritten, context), context)
  // A result that came as a JSON value may reach the model minified, whatever its layout was.
  const costToBeat = context.isString ? tokens : baselineOf(rewritten, tokens)
  return candidate.tokens < costToBeat ? candidate : undefined
}

function rewriteFor(
  text: string,
  options: ViewOptions,
  { purpose, isProtected }: TransformContext,
): RewrittenText | undefined {
  if (isProtected) {
    return undefined
  }
  const hasOptions = Object.keys(options).length > 0
  const piece = hasOptions || purpose !== 'data' ? mainPieceOf(text) : undefined
  if (purpose === 'data') {
    return rewriteText(text, { main: piece && { piece, options }, opensStrings: true })
  }
  if (!piece || !isOneValue(piece, text)) {
    return undefined
  }
  if (hasOptions || purpose === 'matches') {
    return rewriteText(text, { main: { piece, options }, opensStrings: false })
  }
  const asBlocks = { piece, options: { format: 'blocks' } } as const
  return isEnvelope(piece.value)
    ? rewriteText(text, { main: asBlocks, opensStrings: false })
    : undefined
}

/** The text to stash or preview. What a rule leaves out must not come back through a query. */
function keptText(text: string, shaping: ViewOptions, { isProtected }: TransformContext): string {
  const piece = Object.keys(shaping).length > 0 && !isProtected ? mainPieceOf(text) : undefined
  const value = piece && applySlice(piece.value, sliceOf(shaping)).value
  if (!piece || value === undefined || value === piece.value) {
    return text
  }
  const { start, end, label } = piece
  const relabelling = label ? [{ ...label, text: 'json' }] : []
  return applyEdits(text, [...relabelling, { start, end, text: writeJson(value) }])
}

/** The result with rows left out to fit `max_tokens`. Undefined if that cannot make it fit. */
function cutRows(
  text: string,
  options: ViewOptions & { max_tokens: number },
  context: TransformContext,
): Candidate | undefined {
  const piece = mainPieceOf(text)
  if (!piece) {
    return undefined
  }
  const around = countTokens(text.slice(0, piece.start) + text.slice(piece.end))
  try {
    const cut = fitted(options.max_tokens, context, (room) => {
      const rewritten = rewriteFor(
        text,
        { ...options, max_tokens: Math.max(room - around, 1) },
        context,
      )
      return rewritten ? withHint(rewritten, context) : { text: '', form: '', minified: text }
    })
    return cut.text === '' || cut.tokens > options.max_tokens ? undefined : cut
  } catch (error) {
    if (error instanceof Problem) {
      return undefined
    }
    throw error
  }
}

/** Writes with less room until the text fits as it is sent, hint and escapes included. */
export function fitted(
  limit: number,
  context: TransformContext,
  write: (room: number) => RewrittenText,
): Candidate {
  let room = limit
  for (;;) {
    const candidate = counted(write(room), context)
    if (candidate.tokens <= limit || room <= 0) {
      return candidate
    }
    // In proportion, since escapes can double a text, and taking off the excess would leave none.
    room = Math.floor((room * limit) / candidate.tokens)
  }
}

function withHint(rewritten: RewrittenText, { hint }: TransformContext): RewrittenText {
  return hint ? { ...rewritten, text: `${HINT}\n${rewritten.text}` } : rewritten
}

/** Text in the place of a JSON value may reach the model with its escapes. */
function counted(rewritten: RewrittenText, context: TransformContext): Candidate {
  return {
    ...rewritten,
    tokens: countTokens(context.isString ? rewritten.text : jsonOf(rewritten.text, context)),
  }
}

function outputOf(
  candidate: Candidate,
  before: number,
  context: TransformContext,
): TransformOutput {
  const { text, form, tokens } = candidate
  return { json: jsonOf(text, context), form, tokens, baseline: baselineOf(candidate, before) }
}

function baselineOf({ minified }: RewrittenText, before: number): number {
  return Math.min(countTokens(minified), before)
}

export function jsonOf(text: string, { needsWrapper }: TransformContext): string {
  return JSON.stringify(needsWrapper ? { output: text } : text)
}

function isOneValue(piece: Piece, text: string): boolean {
  return piece.syntax === 'literal' && fillsText(piece, text)
}

function reasonFor(text: string, { purpose }: TransformContext): SkipReason {
  if (purpose !== 'data') {
    return 'verbatim'
  }
  return findData(text).next().done ? 'not-json' : 'no-saving'
}
