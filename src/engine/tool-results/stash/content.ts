import type { Value } from '../../core/value'
import { findData, type Piece } from '../transform-2/find-data'

/** The piece of data that is more than half of a text, if there is one. */
export function mainPieceOf(text: string): Piece | undefined {
  const { length } = text.trim()
  for (const piece of findData(text)) {
    if (2 * (piece.end - piece.start) > length) {
      return piece
    }
    if (2 * (text.length - piece.end) <= length) {
      break
    }
  }
  return undefined
}

/** What a query works on: the one value that the text holds, or else its lines. */
export function queriedValueOf(text: string): Value {
  const piece = mainPieceOf(text)
  return piece && piece.syntax !== 'lines' ? piece.value : lineRowsOf(text)
}

export function lineRowsOf(text: string): Value {
  return linesOf(text).map((line, index) => ({ n: index + 1, text: line }))
}

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, '').split(/\r?\n/)
}
