import { describeSize, MAX_BODY_BYTES } from '../../engine/core/limits'
import { parsePath } from '../../engine/core/path'
import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import type { Value } from '../../engine/core/value'
import { offersNamed } from '../../engine/pipeline/view'
import { locate } from '../../engine/slice/locate'
import { readToon } from '../../engine/toon/read'
import type { Content } from './content'
import { loadDocument } from './documents'
import { lensOf } from './lenses'
import type { Bucket } from './storage/bucket'
import { addressOf } from './storage/layout'
import { renderDocument } from './view'

/** What one request may hold parsed at once. */
const MAX_LOADED_BYTES = MAX_BODY_BYTES

/** `doc`, `doc#path` or `doc@lens`. */
export interface Reference {
  doc: string
  path?: string
  lens?: string
}

export function parseReference(reference: string): Reference {
  const [, doc = '', sign, rest] = /^([^#@]*)(?:([#@])(.*))?$/s.exec(reference) ?? []
  return { doc, ...(sign === '#' && { path: rest }), ...(sign === '@' && { lens: rest }) }
}

/** Loads each document once, however many references name it. */
export async function loadReferences(
  bucket: Bucket,
  space: string,
  references: string[],
): Promise<{ values: Value[]; contents: Map<string, Content> }> {
  const parsed = references.map(parseReference)
  const addresses = [...new Set(parsed.map(({ doc }) => doc))].map((doc) => addressOf(space, doc))
  const contents = new Map<string, Content>()
  let length = 0
  // Six at a time is as many connections as a request has.
  for (let from = 0; from < addresses.length; from += 6) {
    const group = addresses.slice(from, from + 6)
    for (const [index, { content }] of (
      await Promise.all(group.map((address) => loadDocument(bucket, address)))
    ).entries()) {
      contents.set(group[index]!.doc, content)
      length += content.text.length
    }
    if (length > MAX_LOADED_BYTES) {
      throw new Problem(
        'too-large',
        `These documents together are larger than the limit of ${describeSize(MAX_LOADED_BYTES)}.`,
      )
    }
  }
  const values = parsed.map(({ doc, path = '', lens }, index) => {
    try {
      const content = contents.get(doc)!
      return lens === undefined
        ? locate(content.value, parsePath(path)).value
        : lensValue(content, lens)
    } catch (error) {
      if (!(error instanceof Problem)) {
        throw error
      }
      throw new Problem(
        error.code,
        `In ${quoted(references[index]!, 200)}: ${error.message}`,
        error.facts,
      )
    }
  })
  return { values, contents }
}

/** A lens with a budget or an outline gives here what it would give alone. */
function lensValue(content: Content, lens: string): Value {
  const { max_tokens, outline } = lensOf(content.value, lens)
  if (max_tokens === undefined && !outline) {
    return content.lens(lens).value
  }
  return readToon(
    renderDocument(content, { lens, pack: 'off', tokens: false }, [offersNamed('toon')]).text,
  )
}
