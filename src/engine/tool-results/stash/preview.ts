// Part of transform 2: a change here would change running conversations.

import { lineStartAt } from '../../core/edit'
import { plural } from '../../core/text'
import { countTokens } from '../../tokens/count'
import type { Piece } from '../transform-2/find-data'
import { linesOf, mainPieceOf } from './content'
import { LineBudget, withinTokens } from './line-budget'
import { previewLines } from './preview-lines'
import { previewValue } from './preview-value'

/** Under this, the notice is cut to its facts. */
const FULL_NOTICE_TOKENS = 250
/** The share of a preview that the text around the data may take. */
const PROSE_SHARE = 0.2

/**
 * What stands for a result that is too large, in at most `maxTokens`. With a handle it says how to
 * query the rest.
 */
export function previewOf(text: string, maxTokens: number, handle?: string): string {
  const piece = mainPieceOf(text)
  const notice = noticeFor(text, piece, maxTokens, handle)
  const budget = new LineBudget(maxTokens - countTokens(notice))
  const body = piece ? previewPiece(text, piece, budget) : previewLines(linesOf(text), budget)
  return withinTokens([notice, ...body].join('\n').toWellFormed(), maxTokens)
}

function noticeFor(
  text: string,
  piece: Piece | undefined,
  maxTokens: number,
  handle?: string,
): string {
  const isShort = maxTokens < FULL_NOTICE_TOKENS
  if (!handle) {
    return isShort
      ? '[Partial result.]'
      : `[Partial result: the whole has ${countTokens(text)} tokens. For the rest, call the tool again and ask for less.]`
  }
  if (isShort) {
    return `[Partial result. Query the whole with toon_query, handle ${handle}.]`
  }
  const how =
    piece && piece.syntax !== 'lines'
      ? 'a jq program; the paths below are jq paths'
      : `search, or offset and limit, or jq; it sees ${plural(linesOf(text).length, 'line')} as rows {n,text}`
  return `[Partial result: the whole has ${countTokens(text)} tokens. To look up, count or sum anything that is not shown, call toon_query with handle ${handle} and ${how}.]`
}

function previewPiece(text: string, piece: Piece, budget: LineBudget): string[] {
  const start = piece.label ? lineStartAt(text, piece.label.start) : piece.start
  const rest = text.slice(piece.end)
  const after = piece.label ? rest.replace(/^\s*(`{3,}|~{3,})/, '') : rest
  const prose = [text.slice(0, start), after].map((part) => part.trim()).filter(Boolean)
  const proseLines = prose.flatMap((part) => {
    const shown = withinTokens(part, Math.floor((budget.left * PROSE_SHARE) / prose.length))
    const line = shown === part ? part : `${shown}… (more with lines=true)`
    return shown !== '' && budget.affords(line) ? line : []
  })
  const root = piece.syntax === 'lines' ? 'map(.text|fromjson?) | ' : ''
  return [...proseLines, ...previewValue(piece.value, root, budget)]
}
