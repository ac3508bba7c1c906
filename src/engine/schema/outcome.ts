import { isNumeric } from '../core/number'
import type { Path } from '../core/path'
import type { Value, ValueObject } from '../core/value'
import type { TypeName } from './subschema'

/** More than a report lists, since they are not found in the order of the text. */
const MAX_KEPT_BREACHES = 1000

/** Where a value stands. The root is held by an array of one. */
export interface Site {
  holder: Value[] | ValueObject
  key: string | number
  parent?: Site
}

/** One way in which one value fails the schema. */
export interface Breach {
  site: Site
  /** The rest of a sentence that begins with the value's name. Most are never shown. */
  says(): string
  /** The key is at fault, and not its value. */
  isOfKey?: boolean
  /** What would do instead, if the value is of the wrong type or none of the choices. */
  wanted?: Wanted
}

export interface Wanted {
  types: TypeName[]
  values: Value[]
  /** The types of those values. */
  valueTypes: TypeName[]
}

export function valueAt({ holder, key }: Site): Value {
  return (holder as ValueObject)[key]!
}

export function pathOf({ parent, key }: Site): Path {
  return parent ? [...pathOf(parent), String(key)] : []
}

/** What came of applying a schema to a value. */
export class Outcome {
  count = 0
  readonly breaches: Breach[] = []
  /** Numbers and booleans where text is the only thing that they can mean. Each is a breach too. */
  readonly meantAsText: Site[] = []

  add(breach: Breach): void {
    this.count++
    this.keep(breach)
    if (isMeantAsText(breach)) {
      this.meantAsText.push(breach.site)
    }
  }

  addAll(other: Outcome): void {
    this.count += other.count
    for (const breach of other.breaches) {
      this.keep(breach)
    }
    for (const site of other.meantAsText) {
      this.meantAsText.push(site)
    }
  }

  private keep(breach: Breach): void {
    if (this.breaches.length < MAX_KEPT_BREACHES) {
      this.breaches.push(breach)
    }
  }
}

/** A bare `null` is left out: its writer more likely had no value than meant the word. */
export function isMeantAsText({ site, wanted }: Breach): boolean {
  const value = valueAt(site)
  if (!wanted || !(isNumeric(value) || typeof value === 'boolean')) {
    return false
  }
  const types = [...wanted.types, ...wanted.valueTypes]
  const isRival = (type: TypeName): boolean => ['number', 'integer', 'boolean'].includes(type)
  return types.includes('string') && !types.some(isRival)
}
