import { NO_RANK, rankOf, type Vocabulary } from './vocabulary'

const WINDOW_BYTES = 4096
const WINDOW_GROWTH = 4
/**
 * A heap entry is `rank * POSITIONS + position`, so that entries sort by rank and then by position.
 */
const POSITIONS = 2 ** 26

/**
 * Counts a long piece window by window, so that time is linear and memory does not grow with the
 * piece.
 *
 * This is exact. A run of tokens is the encoding of its text if each neighbouring pair, encoded
 * alone, stays that pair. That holds inside a window, so only the pair at each seam needs checking;
 * if one fails, wider windows are tried.
 */
export function mergeLong(
  vocabulary: Vocabulary,
  text: Uint8Array,
  start: number,
  end: number,
  windowBytes = WINDOW_BYTES,
): number {
  let count = 0
  let lastTokenStart = -1
  for (let from = start; from < end; ) {
    const size = Math.min(windowBytes, end - from)
    const next = merge(vocabulary, text.subarray(from, from + size))
    if (lastTokenStart >= 0) {
      const seam = merge(vocabulary, text.subarray(lastTokenStart, from + next[0]!))
      const staysSplit = seam[0] === from - lastTokenStart
      if (!staysSplit) {
        return mergeLong(vocabulary, text, start, end, windowBytes * WINDOW_GROWTH)
      }
    }
    // Tokens in the window's last eighth may change with what follows, so the next window reads
    // them again.
    const settled = from + size === end ? size : size - (size >> 3)
    let at = 0
    for (; at < settled; at = next[at]!) {
      lastTokenStart = from + at
      count++
    }
    from += at
  }
  return count
}

/** Merges by lowest rank, leftmost first. The result links each token's start to the next one's. */
function merge(vocabulary: Vocabulary, text: Uint8Array): Int32Array {
  const size = text.length
  const next = new Int32Array(size)
  const previous = new Int32Array(size)
  const ranks = new Int32Array(size)
  const heap: number[] = []
  const queuePair = (at: number): void => {
    const second = next[at]!
    ranks[at] = second < size ? rankOf(vocabulary, text, at, next[second]!) : NO_RANK
    if (ranks[at] !== NO_RANK) {
      push(heap, ranks[at]! * POSITIONS + at)
    }
  }
  for (let at = 0; at < size; at++) {
    next[at] = at + 1
    previous[at] = at - 1
  }
  for (let at = 0; at < size; at++) {
    queuePair(at)
  }
  while (heap.length > 0) {
    const entry = pop(heap)
    const rank = Math.floor(entry / POSITIONS)
    // As an integer: a double here would slow `rankOf` for every caller.
    const at = (entry - rank * POSITIONS) | 0
    // An earlier merge has changed this pair since it was queued.
    if (ranks[at] !== rank) {
      continue
    }
    const joined = next[at]!
    const following = next[joined]!
    ranks[joined] = NO_RANK
    next[at] = following
    if (following < size) {
      previous[following] = at
    }
    queuePair(at)
    if (at > 0) {
      queuePair(previous[at]!)
    }
  }
  return next
}

/** Adds an entry to a binary min-heap. */
function push(heap: number[], entry: number): void {
  let at = heap.length
  while (at > 0) {
    const parent = (at - 1) >> 1
    if (heap[parent]! <= entry) {
      break
    }
    heap[at] = heap[parent]!
    at = parent
  }
  heap[at] = entry
}

/** Removes the lowest entry of a heap that is not empty. */
function pop(heap: number[]): number {
  const lowest = heap[0]!
  const entry = heap.pop()!
  if (heap.length === 0) {
    return lowest
  }
  let at = 0
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1]! < heap[child]!) {
      child++
    }
    if (heap[child]! >= entry) {
      break
    }
    heap[at] = heap[child]!
    at = child
  }
  heap[at] = entry
  return lowest
}
