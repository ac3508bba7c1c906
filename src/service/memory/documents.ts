import * as z from 'zod'
import { didYouMean } from '../../engine/core/nearest'
import { isRefusal, Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { flag, whole } from '../../engine/pipeline/options'
import { formatOf, type LoadedDocument, loadObject, ownMetadata, revisionOf } from './content'
import { lensNames } from './lenses'
import { type Bucket, listAll } from './storage/bucket'
import { versionOf } from './storage/etag'
import {
  type Address,
  type DocumentFormat,
  docNameOf,
  documentKey,
  MAX_DOC_LENGTH,
} from './storage/layout'

/** Each file that was copied in costs three reads, and a request may make only so many. */
const MAX_READS_PER_PAGE = 200

export const DEFAULT_PAGE_SIZE = 100
const MAX_PAGE_SIZE = 1000

/** One row of a listing. `tokens` is null for a file that cannot be read. */
export type ListedDocument = {
  name: string
  revision: number
  tokens: number | null
  lenses: string[]
  format: DocumentFormat
  version: string
  bytes: number
}

export interface PageQuery {
  prefix?: string
  cursor?: string
  limit?: number
}

/** The current revision. If there is none, the error suggests a similar name. */
export async function loadDocument(bucket: Bucket, address: Address): Promise<LoadedDocument> {
  const stored = await loadObject(bucket, documentKey(address))
  if (stored) {
    return stored
  }
  const { objects } = await bucket.list({ prefix: `${address.space}/` })
  throw noSuchDocument(
    address.doc,
    objects.flatMap(({ key }) => docNameOf(address.space, key) ?? []),
  )
}

/** The error for a missing document. `others` are the names to suggest from. */
export function noSuchDocument(doc: string, others?: string[]): Problem {
  return new Problem('no-such-document', `There is no document ${quoted(doc, MAX_DOC_LENGTH)}.`, {
    hint: others?.length ? didYouMean(doc, others) : undefined,
  })
}

/** A space's documents after the cursor, which is the last name of the page before. */
export async function* documentsIn(
  bucket: Bucket,
  space: string,
  { prefix = '', cursor, limit }: PageQuery,
): AsyncGenerator<{ name: string; object: R2Object }> {
  const startAfter = cursor ? documentKey({ space, doc: cursor }) : undefined
  // One more than the page shows whether another page follows.
  const pageSize = limit && limit + 1
  for await (const object of listAll(bucket, `${space}/${prefix}`, startAfter, pageSize)) {
    const name = docNameOf(space, object.key)
    if (name) {
      yield { name, object }
    }
  }
}

/** One page of a space's documents, by name. */
export async function listDocuments(
  bucket: Bucket,
  space: string,
  query: PageQuery,
): Promise<{ docs: ListedDocument[]; cursor: string | null }> {
  const { limit = DEFAULT_PAGE_SIZE } = query
  const docs: ListedDocument[] = []
  let reads = 0
  for await (const { name, object } of documentsIn(bucket, space, { ...query, limit })) {
    if (docs.length === limit || reads === MAX_READS_PER_PAGE) {
      return { docs, cursor: docs.at(-1)?.name ?? null }
    }
    const { tokens, lenses } = ownMetadata(object) ?? {}
    const listed: ListedDocument = {
      name,
      revision: revisionOf(object),
      tokens: tokens ? Number(tokens) : null,
      lenses: JSON.parse(lenses ?? '[]'),
      format: await formatOf(bucket, object),
      version: versionOf(revisionOf(object), object.etag),
      bytes: object.size,
    }
    docs.push(listed)
    if (lenses) {
      continue
    }
    // Its metadata does not name its lenses, so the file itself is read.
    reads++
    try {
      const content = (await loadObject(bucket, object.key, listed.format))?.content
      listed.tokens = content?.baseline('o200k_base') ?? null
      listed.lenses = lensNames(content?.value ?? null)
    } catch (error) {
      // A file that cannot be read is still there to be listed.
      if (!isRefusal(error)) {
        throw error
      }
    }
  }
  return { docs, cursor: null }
}

/** The options of every paged listing. */
export const pageOptions = {
  prefix: z
    .string()
    .max(MAX_DOC_LENGTH)
    .optional()
    .describe('Only documents whose names begin so.'),
  cursor: z.string().max(MAX_DOC_LENGTH).optional().describe('The `cursor` of the page before.'),
  limit: whole('The most to list. Default 100.', 1, MAX_PAGE_SIZE),
}

/** The options of a listing of documents. */
export const listOptions = {
  ...pageOptions,
  deleted: flag('List the deleted documents that can be restored, in place of the others.'),
}
