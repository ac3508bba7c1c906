import { diffArrays } from 'diff'
import { isContainer, isSameValue, type Value } from '../core/value'

/** An array's element and its index. */
export interface IndexedValue {
  index: number
  value: Value
}

/** An element before a patch and after it. One that was added or removed has only one side. */
export interface Pairing {
  old: IndexedValue | undefined
  next: Value | undefined
}

/** Consecutive elements that were all removed, all added or all kept. */
interface DiffRun {
  count: number
  removed?: boolean
  added?: boolean
}

/** A diff takes quadratic time, so past this many differences elements are paired by position. */
const MAX_DIFFERENCES = 1000

/**
 * Pairs an array's elements before a patch with those after it, in order. `origins` maps each
 * container that the patch changed to its original. The result can be iterated more than once.
 */
export function align(
  before: Value[],
  after: Value[],
  origins: Map<Value, Value>,
): Iterable<Pairing> {
  const runs = diffRuns(before, after, origins)
  return { [Symbol.iterator]: () => pairingsOf(runs, before, after) }
}

function diffRuns(before: Value[], after: Value[], origins: Map<Value, Value>): DiffRun[] {
  const isSameElement = (old: Value | undefined, next: Value | undefined): boolean => {
    if (old === next) {
      return true
    }
    if (next !== undefined && origins.has(next)) {
      return origins.get(next) === old
    }
    return isContainer(old) === isContainer(next) && isSameValue(old, next)
  }

  // The common ends are set aside, so appending or dropping many rows stays within the diff's
  // limit.
  const shorter = Math.min(before.length, after.length)
  let head = 0
  let tail = 0
  // Untouched containers are matched first, so that an equal row at the head cannot take their
  // place.
  while (tail < shorter && isSameContainer(before.at(-1 - tail), after.at(-1 - tail))) {
    tail++
  }
  while (head + tail < shorter && isSameElement(before[head], after[head])) {
    head++
  }
  while (head + tail < shorter && isSameElement(before.at(-1 - tail), after.at(-1 - tail))) {
    tail++
  }

  const oldMiddle = before.slice(head, before.length - tail)
  const newMiddle = after.slice(head, after.length - tail)
  const options = { comparator: isSameElement, maxEditLength: MAX_DIFFERENCES }
  const middle = diffArrays(oldMiddle, newMiddle, options) ?? [
    { count: oldMiddle.length, removed: true },
    { count: newMiddle.length, added: true },
  ]
  return [{ count: head }, ...middle, { count: tail }]
}

function isSameContainer(old: Value | undefined, next: Value | undefined): boolean {
  return isContainer(next) && old === next
}

/** A generator, because a list of all pairings would be as large as the table. */
function* pairingsOf(runs: DiffRun[], before: Value[], after: Value[]): Generator<Pairing> {
  let oldIndex = 0
  let newIndex = 0
  function* pairUp(oldCount: number, newCount: number): Generator<Pairing> {
    for (let step = 0; step < Math.max(oldCount, newCount); step++) {
      const value = step < oldCount ? before[oldIndex + step] : undefined
      yield {
        old: value === undefined ? undefined : { index: oldIndex + step, value },
        next: step < newCount ? after[newIndex + step] : undefined,
      }
    }
    oldIndex += oldCount
    newIndex += newCount
  }

  // Elements removed and added at the same place are paired, as elements that changed.
  let removed = 0
  let added = 0
  for (const run of runs) {
    if (run.removed) {
      removed += run.count
    } else if (run.added) {
      added += run.count
    } else {
      yield* pairUp(removed, added)
      yield* pairUp(run.count, run.count)
      removed = 0
      added = 0
    }
  }
  yield* pairUp(removed, added)
}
