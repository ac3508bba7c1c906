import { z } from 'zod'
import { didYouMean } from '../../engine/core/nearest'
import { isRefusal, Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import { whole } from '../../engine/pipeline/options'
import { loadObject, ownMetadata, revisionOf, type Stored } from './document'
import { lensNames } from './lenses'
import { type Bucket, listAll } from './storage/bucket'
import { type Address, docNameOf, documentKey } from './storage/names'

/** Each file that was copied in costs a read, and a request may make only so many. */
const MAX_READS_PER_PAGE = 200

export type Listed = { name: string; revision: number; tokens: number | null; lenses: string[] }

export interface PageQuery {
  prefix?: string
  cursor?: string
  limit?: number
}

export async function loadDocument(bucket: Bucket, address: Address): Promise<Stored> {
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

export function noSuchDocument(doc: string, others?: string[]): Problem {
  return new Problem('no-such-document', `There is no document ${quoted(doc, 300)}.`, {
    hint: others?.length ? didYouMean(doc, others) : undefined,
  })
}

/** A space's documents after the cursor, which is the last name of the page before. */
export async function* documentsIn(
  bucket: Bucket,
  space: string,
  { prefix = '', cursor, limit }: PageQuery,
): AsyncGenerator<{ name: string; object: R2Object }> {
  for await (const object of listAll(
    bucket,
    `${space}/${prefix}`,
    cursor ? documentKey({ space, doc: cursor }) : undefined,
    limit && limit + 1,
  )) {
    const name = docNameOf(space, object.key)
    if (name) {
      yield { name, object }
    }
  }
}

export async function listDocuments(
  bucket: Bucket,
  space: string,
  query: PageQuery,
): Promise<{ docs: Listed[]; cursor: string | null }> {
  const { limit = 100 } = query
  const docs: Listed[] = []
  let reads = 0
  for await (const { name, object } of documentsIn(bucket, space, { ...query, limit })) {
    if (docs.length === limit || reads === MAX_READS_PER_PAGE) {
      return { docs, cursor: docs.at(-1)!.name }
    }
    const { tokens, lenses } = ownMetadata(object) ?? {}
    const listed: Listed = {
      name,
      revision: revisionOf(object),
      tokens: tokens ? Number(tokens) : null,
      lenses: JSON.parse(lenses ?? '[]'),
    }
    docs.push(listed)
    if (lenses) {
      continue
    }
    reads++
    try {
      const content = (await loadObject(bucket, object.key))?.content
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

export const pageOptions = {
  prefix: z.string().max(300).optional().describe('Only documents whose names begin so.'),
  cursor: z.string().max(300).optional().describe('The `cursor` of the page before.'),
  limit: whole('The most to list. Default 100.', 1, 1000),
}
