import { isContainer, mapMembers, setOwn, type Value, type ValueObject } from '../core/value'
import { countTokens } from '../tokens/count'
import type { Feature } from './notation'
import { sharedPrefixes } from './prefixes'
import { roughTokens } from './shape'

/** What one use of a reference, such as `@1`, costs. */
const REF_TOKENS = 2
/** What an entry of `_refs` costs besides its value. */
const ENTRY_TOKENS = 4
/** What `_refs` and its part of the legend cost. */
const REFS_TOKENS = 22
/** Shorter strings are never shared. */
const MIN_LENGTH = 6

/**
 * Writes repeated containers, repeated strings and shared prefixes once, in `_refs`.
 * `usedFeatures` receives the features that the legend must explain.
 */
export function shareRepeats(
  root: Value,
  usedFeatures: Set<Feature>,
): { value: Value; refs?: ValueObject } {
  const identities = identify(root)
  const { stringUses, repeatedContainers } = countUses(root, identities)
  let gain = -REFS_TOKENS

  const sharedStrings = new Set<string>()
  for (const [text, uses] of stringUses) {
    const saved = uses > 1 ? gainOf(uses, countTokens(text)) : 0
    if (saved > 0) {
      gain += saved
      sharedStrings.add(text)
      // A string that is shared whole needs no prefix.
      stringUses.delete(text)
    }
  }
  for (const identity of repeatedContainers) {
    if (isShared(identity)) {
      gain += gainOf(identity.uses, identity.tokens)
    }
  }
  const prefixes = sharedPrefixes(stringUses, REF_TOKENS, ENTRY_TOKENS)
  if (gain + prefixes.gain <= 0) {
    return { value: root }
  }

  usedFeatures.add('refs')
  const sharedStartOf = (text: string): string | undefined =>
    sharedStrings.has(text) ? text : prefixes.byText.get(text)
  return replaceWithRefs(root, identities, sharedStartOf, usedFeatures)
}

/**
 * Counts the uses of strings and containers, and fills in each repeated identity's `uses` and
 * `tokens`.
 */
function countUses(
  root: Value,
  identities: Map<Value, ContainerIdentity>,
): { stringUses: Map<string, number>; repeatedContainers: Set<ContainerIdentity> } {
  const stringUses = new Map<string, number>()
  const repeatedContainers = new Set<ContainerIdentity>()
  const visit = (value: Value): Value => {
    if (typeof value === 'string' && value.length >= MIN_LENGTH) {
      stringUses.set(value, (stringUses.get(value) ?? 0) + 1)
    }
    if (!isContainer(value)) {
      return value
    }
    const identity = identities.get(value)
    if (identity && identity.copies > 1) {
      identity.tokens ||= roughTokens(value)
      identity.uses++
      // What a shared container holds is written once, however often the container is used.
      // `uses` is not final yet, so the gain is estimated with `copies`.
      if (gainOf(identity.copies, identity.tokens) > 0 && repeatedContainers.has(identity)) {
        return value
      }
      repeatedContainers.add(identity)
    }
    return mapReplaceable(value, visit)
  }
  visit(root)
  return { stringUses, repeatedContainers }
}

/** References are numbered in the order of their first use. */
function replaceWithRefs(
  root: Value,
  identities: Map<Value, ContainerIdentity>,
  sharedStartOf: (text: string) => string | undefined,
  usedFeatures: Set<Feature>,
): { value: Value; refs: ValueObject } {
  const refs: ValueObject = {}
  const names = new Map<ContainerIdentity | string, string>()
  const nameOf = (shared: ContainerIdentity | string, entry: () => Value): string => {
    let name = names.get(shared)
    if (!name) {
      name = `@${names.size + 1}`
      names.set(shared, name)
      refs[name] = null // Holds its place before the entries inside it.
      refs[name] = entry()
    }
    return name
  }
  const escapeRef = (text: string): string => {
    if (text[0] !== '@' || !/^@+\d/.test(text)) {
      return text
    }
    usedFeatures.add('escapedRef')
    return `@${text}`
  }
  const replace = (value: Value): Value => {
    if (typeof value === 'string') {
      const head = sharedStartOf(value)
      return head === undefined
        ? escapeRef(value)
        : nameOf(head, () => escapeRef(head)) + value.slice(head.length)
    }
    if (!isContainer(value)) {
      return value
    }
    const identity = identities.get(value)
    return isShared(identity)
      ? nameOf(identity, () => mapReplaceable(value, replace))
      : mapReplaceable(value, replace)
  }
  return { value: replace(root), refs }
}

function isShared(identity: ContainerIdentity | undefined): identity is ContainerIdentity {
  return identity !== undefined && identity.uses > 1 && gainOf(identity.uses, identity.tokens) > 0
}

/** The tokens saved by stating a value once and referring to it at each use. */
function gainOf(uses: number, tokens: number): number {
  return uses * (tokens - REF_TOKENS) - tokens - ENTRY_TOKENS
}

/** Shared by all containers that are written alike. */
interface ContainerIdentity {
  id: number
  copies: number
  /** The copies that are left once those inside shared containers are counted once. */
  uses: number
  tokens: number
}

/** Bottom up, each container is named by its members' ids, so that no text is compared twice. */
function identify(root: Value): Map<Value, ContainerIdentity> {
  const identities = new Map<Value, ContainerIdentity>()
  const bySignature = new Map<string, ContainerIdentity>()
  const stringIds = new Map<string, number>()
  const idOf = (value: Value): string | number => {
    if (typeof value === 'string') {
      let id = stringIds.get(value)
      if (id === undefined) {
        id = stringIds.size
        stringIds.set(value, id)
      }
      return id
    }
    if (!isContainer(value)) {
      return `=${value}`
    }
    const signature = Array.isArray(value)
      ? value.map(idOf).join()
      : `{${Object.keys(value).map((key) => `${idOf(key)}:${idOf(value[key] as Value)}`)}`
    const identity = bySignature.get(signature) ?? {
      id: bySignature.size,
      copies: 0,
      uses: 0,
      tokens: 0,
    }
    identity.copies++
    if (identity.copies === 1) {
      bySignature.set(signature, identity)
    }
    identities.set(value, identity)
    return `#${identity.id}`
  }
  idOf(root)
  return identities
}

/**
 * A table keeps its column list and its rows in place; only its cells and the values in `_same` and
 * `_fill` are replaced.
 */
function mapReplaceable(container: Value[] | ValueObject, change: (value: Value) => Value): Value {
  if (Array.isArray(container) || !Object.hasOwn(container, '_cols')) {
    return mapMembers(container, change)
  }
  const table: ValueObject = {}
  const changeRow = (row: Value): Value =>
    Array.isArray(row) ? row.map((cell) => change(cell)) : change(row)
  for (const [key, part] of Object.entries(container)) {
    const changeMember = key === '_rows' ? changeRow : change
    setOwn(table, key, isContainer(part) ? mapMembers(part, changeMember) : part)
  }
  return table
}
