import { type Path, spellPath } from '../core/path'
import { isContainer, setOwn, type Value, type ValueObject } from '../core/value'
import { isKeyedTable } from './rows'
import type { Sliced } from './slice'

export type Omission = { path: string; shown: number; total: number; next_offset: number }

export interface Cut {
  value: Value
  omitted: Omission[]
}

/** About what one line of `_omitted` weighs besides its path. A cut that drops less is not worth telling of. */
const NOTICE_WEIGHT = 30

/** A container's members in order. `ends[i]` is the weight of all up to and including member i. */
interface Members {
  keys: string[] | undefined
  values: Value[]
  ends: number[]
  areRows: boolean
}

/**
 * Cuts a value down to a level: no array keeps more than that weight of rows, so the costliest lose rows first.
 * Weights are rough lengths in characters. They only guide the search; the budget counts the real text.
 */
export class Cutter {
  private readonly surveyed = new Map<Value, Members>()
  readonly weight: number

  constructor(private readonly sliced: Sliced) {
    this.weight = isContainer(sliced.value) ? (this.membersOf(sliced.value).ends.at(-1) ?? 0) : 0
  }

  /** A row heavier than `oversize` fits on no page whole, so it is cut inside instead of being left for the next. */
  cutTo(level: number, oversize: number): Cut {
    const omitted: Omission[] = []
    return {
      value: this.cut(this.sliced.value, this.sliced.path, level, oversize, true, omitted),
      omitted,
    }
  }

  private cut(
    value: Value,
    path: Path,
    level: number,
    oversize: number,
    needsRow: boolean,
    omitted: Omission[],
  ): Value {
    if (!isContainer(value)) {
      return value
    }
    const { keys, values, ends, areRows } = this.membersOf(value)
    const weightAt = (index: number): number => ends[index]! - (ends[index - 1] ?? 0)
    const total = ends.at(-1) ?? 0
    if (total <= level || total <= NOTICE_WEIGHT) {
      return value
    }
    const page = value === this.sliced.value ? this.sliced.page : undefined
    const inside = (index: number, room: number, isNeeded: boolean, into: Omission[]): Value =>
      this.cut(
        values[index]!,
        [...path, page?.keys[index] ?? keys?.[index] ?? String(index)],
        room,
        oversize,
        isNeeded,
        into,
      )
    const rebuild = (kept: Value[]): Value => {
      if (!keys) {
        return kept
      }
      const object: ValueObject = {}
      for (const [index, member] of kept.entries()) {
        setOwn(object, keys[index]!, member)
      }
      return object
    }

    if (!areRows) {
      let heaviest = -1
      for (const [index, member] of values.entries()) {
        if (isContainer(member) && (heaviest < 0 || weightAt(index) > weightAt(heaviest))) {
          heaviest = index
        }
      }
      return rebuild(
        values.map((member, index) =>
          weightAt(index) > level && isContainer(member)
            ? inside(index, level, needsRow && index === heaviest, omitted)
            : member,
        ),
      )
    }

    let shown = countUpTo(ends, level)
    const kept = values.slice(0, shown)
    const nested: Omission[] = []
    const room = level - (ends[shown - 1] ?? 0)
    if (
      (shown === 0 && needsRow) ||
      (weightAt(shown) > oversize && weightOf(inside(shown, 0, true, [])) <= room)
    ) {
      shown = kept.push(inside(shown, room, true, nested))
    }
    const spelt = spellPath(path)
    if (total - (ends[shown - 1] ?? 0) <= NOTICE_WEIGHT + spelt.length) {
      for (; shown < values.length; shown++) {
        kept.push(values[shown]!)
      }
    } else {
      const all = page ? this.sliced.rowsTotal! : values.length
      omitted.push({ path: spelt, shown, total: all, next_offset: (page?.offset ?? 0) + shown })
    }
    for (const omission of nested) {
      omitted.push(omission)
    }
    return rebuild(kept)
  }

  private membersOf(container: Value[] | ValueObject): Members {
    const known = this.surveyed.get(container)
    if (known) {
      return known
    }
    // An object puts integer-like keys first, so only the page knows the order that its rows were sorted into.
    const page = container === this.sliced.value ? this.sliced.page : undefined
    const keys = Array.isArray(container) ? undefined : (page?.keys ?? Object.keys(container))
    const values = Array.isArray(container) ? container : keys!.map((key) => container[key]!)
    let sum = 0
    const ends = values.map((member, index) => {
      sum += weightOf(member) + (keys?.[index]?.length ?? 0)
      return sum
    })
    const members = {
      keys,
      values,
      ends,
      areRows: !keys || page !== undefined || isKeyedTable(container),
    }
    this.surveyed.set(container, members)
    return members
  }
}

function weightOf(value: Value): number {
  if (!isContainer(value)) {
    return typeof value === 'string' ? value.length + 3 : 6
  }
  let weight = 3
  if (Array.isArray(value)) {
    for (const item of value) {
      weight += weightOf(item)
    }
  } else {
    for (const key in value) {
      weight += key.length + weightOf(value[key]!)
    }
  }
  return weight
}

/** How many of the rising numbers are at most `limit`. */
function countUpTo(rising: number[], limit: number): number {
  let [low, high] = [0, rising.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (rising[middle]! <= limit) {
      low = middle + 1
    } else {
      high = middle
    }
  }
  return low
}
