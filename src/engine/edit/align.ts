import { diffArrays } from 'diff'
import { isContainer, isSameValue, type Value } from '../core/value'

/** An old index and the new one that it became. Either is undefined for a member that was added or removed. */
export type Pairing = [before: number | undefined, after: number | undefined]

/** Past this many differences, members are paired by position: the search takes their square. */
const MAX_DIFFERENCES = 1000

/** Which elements of an array are which after a patch, in order. */
export function align(
  before: Value[],
  after: Value[],
  origins: Map<Value, Value>,
): Iterable<Pairing> {
  const comparator = (old: Value, next: Value): boolean =>
    old === next ||
    (origins.has(next)
      ? origins.get(next) === old
      : isContainer(old) === isContainer(next) && isSameValue(old, next))
  // Setting the common ends aside first lets any number of rows be appended, or cut from the head.
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (
    tail < shorter &&
    isContainer(after.at(-1 - tail)) &&
    before.at(-1 - tail) === after.at(-1 - tail)
  ) {
    tail++
  }
  while (head + tail < shorter && comparator(before[head]!, after[head]!)) {
    head++
  }
  while (head + tail < shorter && comparator(before.at(-1 - tail)!, after.at(-1 - tail)!)) {
    tail++
  }
  const [oldMiddle, newMiddle] = [
    before.slice(head, before.length - tail),
    after.slice(head, after.length - tail),
  ]
  const run = (count: number, removed = false, added = false) => ({ count, removed, added })
  const middle = diffArrays(oldMiddle, newMiddle, {
    comparator,
    maxEditLength: MAX_DIFFERENCES,
  }) ?? [run(oldMiddle.length, true), run(newMiddle.length, false, true)]
  const runs = [run(head), ...middle, run(tail)]
  return { [Symbol.iterator]: () => pairingsOf(runs) }
}

/** One at a time, since a list of them all would be as large as the table. */
function* pairingsOf(
  runs: { count: number; removed: boolean; added: boolean }[],
): Generator<Pairing> {
  let [old, next, removed, added] = [0, 0, 0, 0]
  // What was removed and added at one place is taken as changed.
  function* changed(): Generator<Pairing> {
    while (removed > 0 || added > 0) {
      yield [removed-- > 0 ? old++ : undefined, added-- > 0 ? next++ : undefined]
    }
    removed = added = 0
  }
  for (const run of runs) {
    if (run.removed) {
      removed += run.count
    } else if (run.added) {
      added += run.count
    } else {
      yield* changed()
      for (let step = 0; step < run.count; step++) {
        yield [old++, next++]
      }
    }
  }
  yield* changed()
}
