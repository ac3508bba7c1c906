/** JSON.stringify cannot write a BigInt, so each goes through it as a string with this prefix. */
const BIGINT_MARK = `bigint-${Math.random().toString(36).slice(2)}:`

/** As JSON.stringify, but a BigInt is written as a number, and no value is lost in silence. */
export function jsonOf(value: unknown): string {
  function replace(this: Record<string, unknown>, key: string, member: unknown): unknown {
    // By now `toJSON` has made null of an invalid date, so look at what the holder has.
    const lost = member === null && isInvalidDate(this[key]) ? 'invalid date' : nameIfLost(member)
    if (lost) {
      throw new TypeError(`JSON cannot hold the ${lost} at ${JSON.stringify(key)}.`)
    }
    return typeof member === 'bigint' ? BIGINT_MARK + member : member
  }
  const text = JSON.stringify(value ?? null, replace)
  return text.replace(new RegExp(`"${BIGINT_MARK}(-?\\d+)"`, 'g'), '$1')
}

/** What to call a value that JSON.stringify would leave out, or write as null or `{}`. */
function nameIfLost(member: unknown): string | undefined {
  if (typeof member === 'function' || typeof member === 'symbol') {
    return typeof member
  }
  if (typeof member === 'number' || member instanceof Number) {
    return Number.isFinite(Number(member)) ? undefined : String(member)
  }
  if (typeof member !== 'object' || member === null || Array.isArray(member)) {
    return undefined
  }
  return hidesContent(member) ? member.constructor?.name || kindOf(member) : undefined
}

/** Whether an object keeps its content elsewhere than in its own enumerable members. */
function hidesContent(object: object): boolean {
  const kind = kindOf(object)
  if (kind === 'String' || kind === 'Boolean' || 'BYTES_PER_ELEMENT' in object) {
    return false
  }
  if (object instanceof Error || ['Error', 'Map', 'Set', 'Promise'].includes(kind)) {
    return true
  }
  return Object.keys(object).length === 0 && (kind !== 'Object' || exposesState(object))
}

/** A class with private fields shows them through getters or an iterator. */
function exposesState(object: object): boolean {
  const inherited = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object) ?? {})
  const hasGetter = Object.entries(inherited).some(([name, { get }]) => get && name !== '__proto__')
  return hasGetter || Symbol.iterator in object
}

function isInvalidDate(given: unknown): boolean {
  return kindOf(given) === 'Date' && Number.isNaN(Number(given))
}

/** Unlike `instanceof`, this also knows a value from another realm. */
function kindOf(given: unknown): string {
  return Object.prototype.toString.call(given).slice('[object '.length, -1)
}
