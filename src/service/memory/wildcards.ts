import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { wildcard } from '../../engine/core/wildcard'
import { documentsIn } from './documents'
import type { Bucket } from './storage/bucket'
import { addressOf } from './storage/layout'

/** Each costs a read or two, and a request may make only so many. */
const MAX_EXPANDED_REFERENCES = 200
const DOCUMENT_PART = /^[^#@]*/

/** A reference to one document. `pattern` is the reference with a wildcard that it came from. */
export interface Expanded {
  ref: string
  pattern?: string
}

/** Replaces each reference that has `*` in its document's name by its matches, in order of name. */
export async function expandWildcards(
  bucket: Bucket,
  space: string,
  references: string[],
): Promise<{ expanded: Expanded[]; matchesByPattern: Map<string, string[]> }> {
  const expanded = new Map<string, Expanded>()
  const matchesByPattern = new Map<string, string[]>()
  for (const reference of new Set(references)) {
    const doc = DOCUMENT_PART.exec(reference)?.[0] ?? ''
    if (!doc.includes('*')) {
      expanded.set(reference, { ref: reference })
      continue
    }
    // Apart from its wildcards, it must be a name.
    addressOf(space, doc.replaceAll('*', 'x'))
    const isMatch = wildcard(doc)
    const matches: string[] = []
    const prefix = doc.slice(0, doc.indexOf('*'))
    for await (const { name } of documentsIn(bucket, space, { prefix })) {
      if (!isMatch(name)) {
        continue
      }
      const ref = name + reference.slice(doc.length)
      matches.push(ref)
      expanded.set(ref, expanded.get(ref) ?? { ref, pattern: reference })
      if (expanded.size > MAX_EXPANDED_REFERENCES) {
        throw new Problem(
          'too-large',
          `With ${quoted(reference)} there are more than ${MAX_EXPANDED_REFERENCES} references.`,
          { hint: 'Narrow the wildcard, or search the space.' },
        )
      }
    }
    matchesByPattern.set(reference, matches)
  }
  return { expanded: [...expanded.values()], matchesByPattern }
}
