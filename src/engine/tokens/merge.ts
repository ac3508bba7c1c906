import { mergeLong } from './merge-long'
import { NO_RANK, rankOf, type Vocabulary } from './vocabulary'

/** Up to here, scanning for the lowest rank beats keeping a heap. */
const SHORT_PIECE_BYTES = 96

const starts = new Int32Array(SHORT_PIECE_BYTES + 2)
const ranks = new Int32Array(SHORT_PIECE_BYTES + 2)

/** How many tokens byte-pair encoding makes of one piece of the split. */
export function countPiece(
  vocabulary: Vocabulary,
  text: Uint8Array,
  start: number,
  end: number,
): number {
  if (rankOf(vocabulary, text, start, end) !== NO_RANK) {
    return 1
  }
  if (end - start > SHORT_PIECE_BYTES) {
    return mergeLong(vocabulary, text, start, end)
  }

  // `ranks[i]` is the rank of parts i and i + 1 joined.
  let parts = end - start
  for (let part = 0; part < parts; part++) {
    starts[part] = start + part
    ranks[part] = vocabulary.pairs[(text[start + part]! << 8) | text[start + part + 1]!]!
  }
  starts[parts] = end
  // The whole piece is not a token, so the last two parts never join.
  while (parts > 2) {
    let best = -1
    let lowest = NO_RANK
    for (let part = 0; part < parts - 1; part++) {
      if (ranks[part]! < lowest) {
        lowest = ranks[part]!
        best = part
      }
    }
    if (best < 0) {
      break
    }
    parts--
    for (let part = best + 1; part <= parts; part++) {
      starts[part] = starts[part + 1]!
      ranks[part] = ranks[part + 1]!
    }
    if (parts === 2) {
      break
    }
    if (best + 1 < parts) {
      ranks[best] = rankOf(vocabulary, text, starts[best]!, starts[best + 2]!)
    }
    if (best > 0) {
      ranks[best - 1] = rankOf(vocabulary, text, starts[best - 1]!, starts[best + 1]!)
    }
  }
  return parts
}
