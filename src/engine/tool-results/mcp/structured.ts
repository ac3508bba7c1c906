// Several clients show the model only a result's `structuredContent`, so its text shrinks in vain
// unless that is removed.

import { limits } from '../../core/limits'
import { getOwn, isObject, isSameValue, type Value } from '../../core/value'
import { readJson, writeJson } from '../../formats/json'
import { countTokens } from '../../tokens/count'
import type { Span } from '../../toon/fault'
import type { JsonBytes, Splice } from '../json-bytes'
import { textsOf } from '../provider'
import { totalsOf } from '../rewrite'
import type { ResultOutcome } from '../shrink'
import { mainPieceOf } from '../stash/content'
import { minify } from '../transform-2/rewrite-text'

/**
 * From this length as JSON, a member that equals a block's text or value is taken to be its copy.
 */
const MIN_REPEAT_LENGTH = 40

/** Under transform 1: removes structured content that only repeats a text. */
export function dropIfRepeated(json: JsonBytes, result: Span): Splice[] {
  const { content, structuredContent } = json.members(result, 'content', 'structuredContent')
  if (!structuredContent) {
    return []
  }
  const structured = tryRead(json.source(structuredContent))
  // Structured content must be an object, so servers wrap an array or a string as `{result: …}`.
  const repeats = (text: string): boolean => {
    const value = tryRead(text)
    const forms =
      value === undefined ? [{ result: text }] : [{ result: text }, value, { result: value }]
    return forms.some((form) => isSameValue(structured, form))
  }
  const isRepeat = [...textsOf(json, content)].some((span) => repeats(json.text(span)))
  return isRepeat ? [json.removal(structuredContent)] : []
}

/** Under transform 2: removes structured content, and adds as text whatever only it held. */
export function moveToText(json: JsonBytes, result: Span): Splice[] {
  const { content, structuredContent } = json.members(result, 'content', 'structuredContent')
  if (!structuredContent) {
    return []
  }
  const source = json.source(structuredContent)
  const structured = tryRead(source)
  const rest = structured === undefined ? source : notShownIn(json, content, structured)
  if (rest === undefined) {
    return [json.removal(structuredContent)]
  }
  const block = JSON.stringify({ type: 'text', text: rest })
  if (!content || !json.isArray(content)) {
    const member = { start: structuredContent.keyStart, end: structuredContent.end }
    return [{ ...member, bytes: Buffer.from(`"content":[${block}]`) }]
  }
  return [json.removal(structuredContent), json.appending(content, block)]
}

/**
 * A client shows the model a result's text or its structured content. Where `moveToText` made text
 * of both, the baseline is lowered to the larger of the two, since nobody paid for their sum.
 */
export function withOneBaseline(outcomes: ResultOutcome[], given: JsonBytes): ResultOutcome[] {
  const { content, structuredContent } = given.members(given.root, 'content', 'structuredContent')
  if (!structuredContent || given.bytes.length > limits.resultBytes) {
    return outcomes
  }
  const costOf = (span: Span): number => countTokens(minify(given.text(span)))
  const textCost = [...textsOf(given, content)].reduce((sum, span) => sum + costOf(span), 0)
  let excess = totalsOf(outcomes).baseline - Math.max(textCost, costOf(structuredContent))
  return outcomes.map((outcome) => {
    const cut = Math.min(Math.max(excess, 0), outcome.baseline)
    excess -= cut
    return { ...outcome, baseline: outcome.baseline - cut }
  })
}

/** As JSON, the part of the structured content that the blocks do not hold. */
function notShownIn(
  json: JsonBytes,
  content: Span | undefined,
  structured: Value,
): string | undefined {
  const texts = Array.from(textsOf(json, content), (span) => json.text(span))
  const values = texts.map((text) => tryRead(text) ?? mainPieceOf(text)?.value ?? text)
  const blocks = content && tryRead(json.source(content))
  // No blocks do not show an empty list.
  const lists = [values, blocks].filter((list) => Array.isArray(list) && list.length > 0)
  const shown = [...texts, ...values, ...lists]
  const isShown = (value: Value): boolean => shown.some((other) => isSameValue(value, other))
  if (structured === null || isShown(structured)) {
    return undefined
  }
  if (!isObject(structured)) {
    return writeJson(structured)
  }
  const [only] = values.length === 1 ? values : []
  const members = Object.entries(structured)
  // Among several members, a short one may equal the text by chance, and its name is news.
  const isRepeat = (member: Value): boolean =>
    isShown(member) && (members.length === 1 || writeJson(member).length >= MIN_REPEAT_LENGTH)
  const rest = members.filter(
    ([key, member]) =>
      !isRepeat(member) && !(isObject(only) && isSameValue(getOwn(only, key), member)),
  )
  return rest.length > 0 ? writeJson(Object.fromEntries(rest)) : undefined
}

function tryRead(text: string): Value | undefined {
  try {
    return readJson(text)
  } catch {
    return undefined
  }
}
