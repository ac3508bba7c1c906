import { didYouMean } from '../../engine/core/nearest'
import { parsePath, spellPath } from '../../engine/core/path'
import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { getOwn, isContainer, isObject, isSameValue, type Value } from '../../engine/core/value'
import { locate } from '../../engine/slice/locate'

export const NATURES = ['journal', 'registry', 'policy', 'knowledge', 'ledger'] as const
export type Nature = (typeof NATURES)[number]

/** The nature that a document declares for each section, by its path as it is written there. */
export function naturesOf(document: Value): Map<string, Nature> {
  const declared = isObject(document) ? getOwn(document, '_natures') : undefined
  if (declared === undefined) {
    return new Map()
  }
  if (!isObject(declared)) {
    throw new Problem('invalid-nature', '_natures must be an object, with a key for each section.')
  }
  return new Map(
    Object.entries(declared).map(([section, word]) => {
      const nature = NATURES.find((known) => known === word)
      if (nature) {
        return [section, nature]
      }
      if (isContainer(word)) {
        throw new Problem('invalid-nature', `The nature of ${quoted(section)} must be one word.`, {
          hint: 'Name a deeper section by its path, as in "orders.paid": ledger.',
        })
      }
      const given = String(word)
      throw new Problem(
        'invalid-nature',
        `The nature ${quoted(given)} of ${quoted(section)} is not one of ${NATURES.join(', ')}.`,
        { hint: didYouMean(given, NATURES) },
      )
    }),
  )
}

/** A section is named by its key, or by a path if it lies deeper. */
export function sectionAt(
  document: Value,
  name: string,
): { value: Value; path: string } | undefined {
  try {
    const { value, path } = locate(
      document,
      isObject(document) && Object.hasOwn(document, name) ? [name] : parsePath(name),
    )
    return { value, path: spellPath(path) }
  } catch (error) {
    if (error instanceof Problem) {
      return undefined
    }
    throw error
  }
}

/** The declared natures of the sections that exist, by their canonical paths. */
export function naturesByPath(document: Value): Map<string, Nature> {
  return new Map(
    [...naturesOf(document)].flatMap(([name, nature]) => {
      const path = sectionAt(document, name)?.path
      return path === undefined ? [] : [[path, nature] as const]
    }),
  )
}

/** Enforces what the natures mean. `before` is undefined for a new document. */
export function assertNatures(before: Value | undefined, after: Value): void {
  const natures = naturesOf(after)
  for (const [name, nature] of natures) {
    if (nature === 'registry') {
      assertUniqueIds(name, sectionAt(after, name)?.value)
    }
  }

  // Read directly, since one wrong word in a file that was copied in must not free its ledgers.
  const earlier = isObject(before) ? getOwn(before, '_natures') : undefined
  for (const [name, nature] of isObject(earlier) ? Object.entries(earlier) : []) {
    if (nature !== 'ledger') {
      continue
    }
    const refuse = (why: string): Problem =>
      new Problem('ledger-only-grows', `${quoted(name)} is a ledger, and ${why}.`, { path: name })
    if (natures.get(name) !== 'ledger') {
      throw refuse('keeps that nature while the document exists')
    }
    const [old, next] = [sectionAt(before!, name), sectionAt(after, name)]
    if (old && next && old.path !== next.path) {
      throw refuse('this write would give its name to another section')
    }
    const lost = firstLost(old?.value, next?.value)
    if (lost) {
      throw refuse(`this write would change or remove ${lost}`)
    }
  }
}

function assertUniqueIds(name: string, rows: Value | undefined): void {
  const seen = new Set<string>()
  for (const row of isContainer(rows) ? Object.values(rows) : []) {
    // A registry may be in groups, each a list of rows with ids of its own.
    if (Array.isArray(row) && row.some(isObject)) {
      assertUniqueIds(name, row)
    }
    const id = isObject(row) ? getOwn(row, 'id') : Array.isArray(rows) ? row : undefined
    if (id === undefined || id === null || isContainer(id)) {
      continue
    }
    if (seen.has(String(id))) {
      throw new Problem(
        'duplicate-id',
        `The registry ${quoted(name)} has the id ${quoted(String(id))} twice.`,
        {
          path: name,
        },
      )
    }
    seen.add(String(id))
  }
}

function firstLost(old: Value | undefined, next: Value | undefined): string | undefined {
  if (old === undefined || old === null) {
    return undefined
  }
  // Text grows by whole lines, or "paid 10" could become "paid 1000".
  if (
    typeof old === 'string' &&
    typeof next === 'string' &&
    `${next}\n`.startsWith(old.replace(/[^\n]$/, '$&\n'))
  ) {
    return undefined
  }
  if (!isContainer(old) || !isContainer(next) || Array.isArray(old) !== Array.isArray(next)) {
    return isSameValue(old, next) ? undefined : 'it'
  }
  const key = Object.entries(old).find(([index, entry]) => {
    const now = getOwn(next as Record<string, Value>, index)
    // A ledger may be in groups, such as months, each a list that grows.
    return isObject(old) && Array.isArray(entry) ? firstLost(entry, now) : !isSameValue(entry, now)
  })?.[0]
  return key === undefined ? undefined : `its entry ${quoted(key)}`
}
