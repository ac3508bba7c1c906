import { MAX_DEPTH, MAX_VALUES } from '../core/limits'
import { isContainer, isObject, mapMembers, type Value, type ValueObject } from '../core/value'
import { toNative } from './native'
import { escapeKey, type Feature, legendOf } from './notation'
import { shareRepeats } from './refs'
import { tabulate } from './tables'

export type PackLevel = 'tables' | 'max'
/** Which syntax the packed value is laid out for. Either layout is plain data, and unpacks from any format. */
export type PackLayout = 'toon' | 'json'

/** Does once the work that the layouts share. A layout is undefined when there is nothing to pack. */
export function packer(
  value: Value,
  level: PackLevel,
): (layout: PackLayout) => ValueObject | undefined {
  // A cut's notice must stay as it is, for whoever reads it.
  const { _omitted, ...rest } =
    isObject(value) && Object.hasOwn(value, '_omitted') ? value : ({} as ValueObject)
  const data = _omitted === undefined ? value : rest
  const shared = new Set<Feature>()
  const tables = tabulate(data, level === 'max', shared)
  const { value: body, refs } =
    level === 'max' ? shareRepeats(tables, shared) : { value: tables, refs: undefined }
  if (shared.size === 0) {
    return () => undefined
  }
  if (!isObject(body)) {
    shared.add('value')
  }
  const content = { ...(refs && { _refs: refs }), ...(isObject(body) ? body : { _value: body }) }

  return (layout) => {
    let used = new Set(shared)
    let laid = layout === 'toon' ? toNative(content, used) : content
    // Packing adds levels and cells, and what it writes must be within the limits of what can be read.
    if (Math.max(sizeOf(laid, 1), sizeOf(content, 1)) + sizeOf(_omitted ?? null, 2) >= MAX_VALUES) {
      if (!looksPacked(value)) {
        return undefined
      }
      used = new Set()
      laid = escapeKeys(data, used)
    }
    return {
      _packed: legendOf(used),
      ...(laid as ValueObject),
      ...(_omitted !== undefined && { _omitted }),
    }
  }
}

/** Such a value must be packed even at a loss, or unpacking would take its own `_packed` for ours. */
export function looksPacked(value: Value): boolean {
  return isObject(value) && Object.hasOwn(value, '_packed')
}

/** The number of values, or Infinity if they nest too deep. */
function sizeOf(value: Value, depth: number): number {
  if (!isContainer(value)) {
    return 1
  }
  let size = depth > MAX_DEPTH ? Number.POSITIVE_INFINITY : 1
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    size += sizeOf(member, depth + 1)
  }
  return size
}

function escapeKeys(value: Value, used: Set<Feature>): Value {
  if (!isContainer(value)) {
    return value
  }
  return mapMembers(
    value,
    (member) => escapeKeys(member, used),
    (key) => escapeKey(key, used),
  )
}
