import { MAX_BODY_BYTES } from '../../../engine/core/limits'
import { isRefusal } from '../../../engine/core/problem'
import { plural, quoted } from '../../../engine/core/text'
import { isContainer, type Value } from '../../../engine/core/value'
import { bytesOf, Content, decodeStored, revisionOf } from '../content'
import { documentsIn, type PageQuery } from '../documents'
import { assertSoundLenses, lensNames } from '../lenses'
import { assertNatures, naturesByPath, naturesOf, sectionAt } from '../natures'
import type { Bucket } from '../storage/bucket'
import { type Address, documentKey, revisionKey } from '../storage/layout'
import { DIARY_DENSITY } from './density'
import { countEntries } from './entries'
import { type Section, scoreSection, sectionPaths } from './sections'

/** Worst first. */
export const FINDING_CODES = [
  'diary-text',
  'overgrown-journal',
  'empty-lens',
  'invalid-file',
  'unused-nature',
  'too-many-sections',
] as const

export type Finding = { code: (typeof FINDING_CODES)[number]; ref: string; message: string }
type Weighed = Finding & { weight: number }

/** With its earlier revisions a document costs four reads, and a request may make 1,000. */
const MAX_AUDITED_DOCUMENTS = 200
const EARLIER_REVISIONS = 3
const MAX_SECTIONS = 2000
const OVERGROWN = { entries: 40, tokens: 2000 }

/** One page. It ends early once it has read as much text, or scored as many sections, as one request should. */
export async function audit(
  bucket: Bucket,
  space: string,
  query: PageQuery,
): Promise<{ sections: Section[]; findings: Finding[]; cursor: string | null }> {
  const limit = Math.min(query.limit ?? 100, MAX_AUDITED_DOCUMENTS)
  const sections: Section[] = []
  const findings: Weighed[] = []
  let [documents, bytes, last] = [0, 0, '']
  let cursor: string | null = null
  for await (const { name, object } of documentsIn(bucket, space, { ...query, limit })) {
    bytes += object.size
    if (
      documents > 0 &&
      (documents === limit || bytes > MAX_BODY_BYTES || sections.length >= MAX_SECTIONS)
    ) {
      cursor = last
      break
    }
    documents++
    last = name
    try {
      await auditDocument(bucket, { space, doc: name }, revisionOf(object), sections, findings)
    } catch (error) {
      if (!isRefusal(error)) {
        throw error
      }
      const place = error.facts.line ? ` (line ${error.facts.line})` : ''
      findings.push({ code: 'invalid-file', ref: name, message: error.message + place, weight: 0 })
    }
  }
  findings.sort(
    (a, b) => FINDING_CODES.indexOf(a.code) - FINDING_CODES.indexOf(b.code) || b.weight - a.weight,
  )
  return { sections, findings: findings.map(({ weight: _weight, ...finding }) => finding), cursor }
}

async function auditDocument(
  bucket: Bucket,
  address: Address,
  revision: number,
  sections: Section[],
  findings: Weighed[],
): Promise<void> {
  const { doc } = address
  // One revision is parsed at a time, and only its sizes are kept.
  const history: Map<string, number>[] = []
  for (let earlier = Math.max(revision - EARLIER_REVISIONS, 1); earlier < revision; earlier++) {
    const sizes = await sizesAt(bucket, revisionKey(address, earlier))
    if (sizes) {
      history.push(sizes)
    }
  }
  const content = await readUncached(bucket, documentKey(address))
  if (!content) {
    return
  }
  const { value } = content
  const natures = naturesByPath(value)
  const paths = sectionPaths(value, natures)
  const find = (code: Finding['code'], ref: string, message: string, weight = 0): unknown =>
    findings.push({ code, ref, message, weight })

  for (const path of paths.slice(0, MAX_SECTIONS)) {
    const { diaryEntries, ...section } = scoreSection(
      doc,
      value,
      path,
      natures.get(path),
      history.flatMap((sizes) => sizes.get(path) ?? []),
    )
    sections.push(section)
    const { ref, nature, entries, tokens, density } = section
    if (
      (nature === 'policy' || nature === 'registry') &&
      (diaryEntries > 0 || density >= DIARY_DENSITY)
    ) {
      const what =
        diaryEntries > 0
          ? `has ${plural(diaryEntries, 'diary entry', 'diary entries')}`
          : 'reads as a diary'
      find(
        'diary-text',
        ref,
        `This ${nature} ${what}. Keep the facts and rules, and move the story to a journal.`,
        density,
      )
    }
    if (
      nature === 'journal' &&
      !doc.startsWith('archive/') &&
      (entries > OVERGROWN.entries || (tokens > OVERGROWN.tokens && entries > 1))
    ) {
      find(
        'overgrown-journal',
        ref,
        `This journal has ${entries} entries and ${tokens} tokens. Prune it.`,
        tokens,
      )
    }
  }
  if (paths.length > MAX_SECTIONS) {
    find(
      'too-many-sections',
      doc,
      `Only the first ${MAX_SECTIONS} of its ${paths.length} sections were audited.`,
    )
  }
  for (const name of naturesOf(value).keys()) {
    if (!sectionAt(value, name)) {
      find('unused-nature', doc, `_natures names ${quoted(name)}, but there is no such section.`)
    }
  }

  // A write checks these, so only a file that was copied in can fail them.
  assertNatures(undefined, value)
  assertSoundLenses(value, (name) => content.lens(name))
  for (const name of lensNames(value)) {
    if (isEmpty(content.lens(name).value)) {
      find('empty-lens', `${doc}@${name}`, 'This lens gives nothing.')
    }
  }
}

async function sizesAt(bucket: Bucket, key: string): Promise<Map<string, number> | undefined> {
  try {
    const value = (await readUncached(bucket, key))?.value
    if (value === undefined) {
      return undefined
    }
    return new Map(
      sectionPaths(value, naturesByPath(value))
        .slice(0, MAX_SECTIONS)
        .map((path) => [path, countEntries(sectionAt(value, path)?.value)]),
    )
  } catch (error) {
    if (isRefusal(error)) {
      return undefined
    }
    throw error
  }
}

/** An audit reads everything once, and would push what agents are using out of the cache. */
async function readUncached(bucket: Bucket, key: string): Promise<Content | undefined> {
  const object = await bucket.get(key)
  return object ? new Content(decodeStored(await bytesOf(object)), object.etag) : undefined
}

function isEmpty(value: Value): boolean {
  return isContainer(value) && Object.keys(value).length === 0
}
