import { deleteHeaders } from '../headers'
import { isReadMethod } from '../method'

// A variant is one transcoding of a resource. Its ETag is the origin's with a suffix, so nothing
// need be stored to map it back: `"v1"` becomes `"v1-toon-s0123456789"`. The letter records the
// form of the origin's tag, because an edge that compresses a response weakens ours.

const STRONG = 's'
const WEAK = 'w'
/** Some servers send a tag without quotes, and want it back so. */
const BARE = 'b'

const TAG = /(?:W\/)?"[^"]*"|[^\s,]+/g
const VARIANT_TAG = /^(?:W\/)?"(?<opaque>.*)-toon-(?<form>[swb])(?<variant>[\da-f]{10})"$/

/** Replaces the origin's ETag, if there is one, with the variant's. */
export function tagAsVariant(headers: Headers, variant: string): void {
  const etag = headers.get('etag')
  if (etag) {
    headers.set('etag', variantTag(etag, variant))
  }
}

/**
 * Rewrites If-Match and If-None-Match to name the origin's ETags.
 * Returns whether the caller is revalidating this very variant.
 */
export function translateConditions(
  headers: Headers,
  method: string,
  variant: string | undefined,
): boolean {
  const isRead = isReadMethod(method)
  for (const name of isRead ? ['if-match'] : ['if-match', 'if-none-match']) {
    const condition = headers.get(name)
    if (condition?.includes('-toon-')) {
      headers.set(name, condition.replace(TAG, originTag))
    }
  }
  const cached = headers.get('if-none-match')
  if (!isRead || !cached || !variant || cached.trim() === '*') {
    return false
  }
  // A cached copy of another variant must not earn a 304 for this one.
  const tags = cached.match(TAG) ?? []
  const ofThisVariant = tags.filter((tag) => VARIANT_TAG.exec(tag)?.groups?.variant === variant)
  if (ofThisVariant.length === 0) {
    deleteHeaders(headers, ['if-none-match', 'if-modified-since'])
    return false
  }
  headers.set('if-none-match', ofThisVariant.map(originTag).join(', '))
  return true
}

function variantTag(etag: string, variant: string): string {
  const { weak, opaque } = /^(?<weak>W\/)?"(?<opaque>.*)"$/.exec(etag)?.groups ?? {}
  if (opaque === undefined) {
    return `"${etag.replaceAll('"', '')}-toon-${BARE}${variant}"`
  }
  return weak ? `W/"${opaque}-toon-${WEAK}${variant}"` : `"${opaque}-toon-${STRONG}${variant}"`
}

function originTag(tag: string): string {
  const { opaque, form } = VARIANT_TAG.exec(tag)?.groups ?? {}
  if (opaque === undefined) {
    return tag
  }
  if (form === BARE) {
    return opaque
  }
  return form === WEAK ? `W/"${opaque}"` : `"${opaque}"`
}
