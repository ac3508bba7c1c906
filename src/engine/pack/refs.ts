import { isContainer, mapMembers, setOwn, type Value, type ValueObject } from '../core/value'
import { countTokens } from '../tokens/count'
import type { Feature } from './notation'
import { sharedPrefixes } from './prefixes'
import { roughTokens } from './shape'

const REF_TOKENS = 2
const ENTRY_TOKENS = 4
/** What `_refs` and its part of the legend cost. */
const REFS_TOKENS = 22
const MIN_LENGTH = 6

/** States repeated containers, repeated strings and shared prefixes once, in `_refs`. */
export function shareRepeats(
  root: Value,
  used: Set<Feature>,
): { value: Value; refs?: ValueObject } {
  const identities = identify(root)
  const strings = new Map<string, number>()
  const seen = new Set<Identity>()
  let gain = -REFS_TOKENS
  const isShared = (identity: Identity | undefined): identity is Identity =>
    identity !== undefined && identity.uses > 1 && gainOf(identity.uses, identity.tokens) > 0

  // What a shared container holds is written once, however often the container is used.
  const recount = (value: Value): Value => {
    if (typeof value === 'string' && value.length >= MIN_LENGTH) {
      strings.set(value, (strings.get(value) ?? 0) + 1)
    }
    if (!isContainer(value)) {
      return value
    }
    const identity = identities.get(value)!
    if (identity.copies > 1) {
      identity.tokens ||= roughTokens(value)
      identity.uses++
      if (gainOf(identity.copies, identity.tokens) > 0 && seen.has(identity)) {
        return value
      }
      seen.add(identity)
    }
    return mapReplaceable(value, recount)
  }
  recount(root)

  const tokensOf = new Map<string, number>()
  for (const [text, uses] of strings) {
    const saved = uses > 1 ? gainOf(uses, countTokens(text)) : 0
    if (saved > 0) {
      tokensOf.set(text, saved)
    }
  }
  for (const text of tokensOf.keys()) {
    strings.delete(text)
  }
  const prefixes = sharedPrefixes(strings, REF_TOKENS, ENTRY_TOKENS)
  for (const saved of tokensOf.values()) {
    gain += saved
  }
  for (const identity of seen) {
    if (isShared(identity)) {
      gain += gainOf(identity.uses, identity.tokens)
    }
  }
  if (gain + prefixes.gain <= 0) {
    return { value: root }
  }

  const refs: ValueObject = {}
  const names = new Map<Identity | string, string>()
  const nameOf = (shared: Identity | string, entry: () => Value): string => {
    let name = names.get(shared)
    if (!name) {
      name = `@${names.size + 1}`
      names.set(shared, name)
      refs[name] = null // Holds its place before the entries inside it.
      refs[name] = entry()
    }
    return name
  }
  const literal = (text: string): string => {
    if (text[0] !== '@' || !/^@+\d/.test(text)) {
      return text
    }
    used.add('escapedRef')
    return `@${text}`
  }
  const replace = (value: Value): Value => {
    if (typeof value === 'string') {
      const head = tokensOf.has(value) ? value : prefixes.of.get(value)
      return head === undefined
        ? literal(value)
        : nameOf(head, () => literal(head)) + value.slice(head.length)
    }
    if (!isContainer(value)) {
      return value
    }
    const identity = identities.get(value)
    return isShared(identity)
      ? nameOf(identity, () => mapReplaceable(value, replace))
      : mapReplaceable(value, replace)
  }
  used.add('refs')
  return { value: replace(root), refs }
}

function gainOf(uses: number, tokens: number): number {
  return uses * (tokens - REF_TOKENS) - tokens - ENTRY_TOKENS
}

/** Shared by all containers that are written alike. */
interface Identity {
  id: number
  copies: number
  /** The copies that are left once those inside shared containers are counted once. */
  uses: number
  tokens: number
}

/** Bottom up, each container is named by its members' ids, so that no text is compared twice. */
function identify(root: Value): Map<Value, Identity> {
  const identities = new Map<Value, Identity>()
  const bySignature = new Map<string, Identity>()
  const ids = new Map<string, number>()
  const idOf = (value: Value): string | number => {
    if (typeof value === 'string') {
      return ids.get(value) ?? ids.set(value, ids.size).size - 1
    }
    if (!isContainer(value)) {
      return `=${value}`
    }
    const signature = Array.isArray(value)
      ? value.map(idOf).join()
      : `{${Object.keys(value).map((key) => `${idOf(key)}:${idOf(value[key]!)}`)}`
    const identity = bySignature.get(signature) ?? {
      id: bySignature.size,
      copies: 0,
      uses: 0,
      tokens: 0,
    }
    if (identity.copies++ === 0) {
      bySignature.set(signature, identity)
    }
    identities.set(value, identity)
    return `#${identity.id}`
  }
  idOf(root)
  return identities
}

/** A table keeps its column list and its rows in place; only cells and stated values are replaced. */
function mapReplaceable(container: Value[] | ValueObject, change: (value: Value) => Value): Value {
  if (Array.isArray(container) || !Object.hasOwn(container, '_cols')) {
    return mapMembers(container, change)
  }
  const table: ValueObject = {}
  for (const [key, part] of Object.entries(container)) {
    const changeRow = (row: Value): Value =>
      Array.isArray(row) ? row.map((cell) => change(cell)) : change(row)
    setOwn(
      table,
      key,
      isContainer(part) ? mapMembers(part, key === '_rows' ? changeRow : change) : part,
    )
  }
  return table
}
