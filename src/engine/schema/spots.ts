import { getOwn, isContainer, type Value, type ValueObject } from '../core/value'
import type { Field, Key } from '../toon/header'
import type { Listener } from '../toon/listener'
import { readToon } from '../toon/read'
import type { ReadOptions } from '../toon/scopes'
import type { Site } from './outcome'

/** Where a value is written. Only a scalar has an `end` past its `start`. */
export interface Spot {
  start: number
  end: number
  keyStart: number
}

type Slot = Pick<Site, 'holder' | 'key'>

/** A container that is being read. `holder` is absent if a later duplicate key replaced it. */
interface Frame {
  holder: Site['holder'] | undefined
  nextIndex: number
  /** For a table, its fields. */
  fields?: Field[]
  /** For a row, where each of its cells belongs. */
  cells?: (Slot | undefined)[]
}

/**
 * Finds where some values stand in the TOON that they were read from. It reads the text again
 * beside the value, so that no position is held for the many values that nobody asks about.
 */
export function findSpots(text: string, root: Site, sites: Site[], options?: ReadOptions): Spot[] {
  const wanted = new SlotMap<Spot>()
  const spots = sites.map(
    (site) => wanted.get(site) ?? wanted.set(site, { start: 0, end: 0, keyStart: 0 }),
  )
  const frames: Frame[] = [{ holder: root.holder, nextIndex: 0 }]

  function mark(slot: Slot | undefined, start: number, end: number, key?: Key): void {
    const spot = slot && wanted.get(slot)
    if (spot) {
      Object.assign(spot, { start, end, keyStart: key?.start ?? start })
    }
  }

  function nextSlot(key: Key | undefined): Slot | undefined {
    const frame = frames.at(-1)!
    const index = frame.nextIndex++
    if (frame.cells) {
      return frame.cells[index]
    }
    return frame.holder && { holder: frame.holder, key: key?.name ?? index }
  }

  /** A group of fields has no text of its own in a row, so it is placed at the row. */
  function cellsOf(
    fields: Field[],
    holder: Frame['holder'],
    rowStart: number,
  ): (Slot | undefined)[] {
    return fields.flatMap(({ name, group }) => {
      const slot = holder && { holder, key: name }
      if (!group) {
        return [slot]
      }
      mark(slot, rowStart, rowStart)
      return cellsOf(group, containerAt(slot), rowStart)
    })
  }

  const listener: Listener = {
    enter(form, start, key, header) {
      const tableFields = frames.at(-1)?.fields ?? []
      const slot = nextSlot(key)
      mark(slot, key?.start ?? start, key?.start ?? start)
      const holder = containerAt(slot)
      const cells = form === 'row' ? cellsOf(tableFields, holder, start) : undefined
      frames.push({ holder, nextIndex: 0, fields: header?.fields, cells })
    },
    scalar: (_value, start, end, key) => mark(nextSlot(key), start, end, key),
    leave: () => void frames.pop(),
  }
  readToon(text, { strict: options?.strict, indentSize: options?.indentSize, listener })
  return spots
}

function containerAt(slot: Slot | undefined): Frame['holder'] {
  const value: Value | undefined = slot && getOwn(slot.holder as ValueObject, String(slot.key))
  return isContainer(value) ? value : undefined
}

/** Rows share their keys and items share their array, so that comes first and the maps are few. */
class SlotMap<Item> {
  private readonly groups = new Map<unknown, Map<unknown, Item>>()

  get({ holder, key }: Slot): Item | undefined {
    return Array.isArray(holder)
      ? this.groups.get(holder)?.get(key)
      : this.groups.get(key)?.get(holder)
  }

  set({ holder, key }: Slot, item: Item): Item {
    const [shared, own] = Array.isArray(holder) ? [holder, key] : [key, holder]
    this.groups.set(shared, (this.groups.get(shared) ?? new Map()).set(own, item))
    return item
  }
}
