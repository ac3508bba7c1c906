// A variant's ETag is the origin's with a suffix, so that nothing need be stored to map it back. The suffix records
// whether the origin's was weak, because an edge that compresses weakens ours.

const TAG = /(?:W\/)?"[^"]*"|[^\s,]+/g
const VARIANT_TAG = /^(?:W\/)?"(.*)-toon-([swb])([\da-f]{10})"$/

export function variantTag(etag: string, variant: string): string {
  const [, weak, opaque] = /^(W\/)?"(.*)"$/.exec(etag) ?? []
  // Some servers send a bare tag, and want it back bare.
  if (opaque === undefined) {
    return `"${etag.replaceAll('"', '')}-toon-b${variant}"`
  }
  return `${weak ?? ''}"${opaque}-toon-${weak ? 'w' : 's'}${variant}"`
}

/** Rewrites conditions for the origin. Returns whether the caller is revalidating this very variant. */
export function translateConditions(
  headers: Headers,
  method: string,
  variant: string | undefined,
): boolean {
  const isRead = method === 'GET' || method === 'HEAD'
  for (const name of isRead ? ['if-match'] : ['if-match', 'if-none-match']) {
    const condition = headers.get(name)
    if (condition?.includes('-toon-')) {
      headers.set(name, condition.replace(TAG, originTag))
    }
  }
  const held = headers.get('if-none-match')
  if (!isRead || !held || !variant || held.trim() === '*') {
    return false
  }
  // Holding another variant must not earn a 304 for this one.
  const own = (held.match(TAG) ?? []).filter((tag) => VARIANT_TAG.exec(tag)?.[3] === variant)
  if (own.length > 0) {
    headers.set('if-none-match', own.map(originTag).join(', '))
  } else {
    for (const name of ['if-none-match', 'if-modified-since']) {
      headers.delete(name)
    }
  }
  return own.length > 0
}

function originTag(tag: string): string {
  const [, opaque, strength] = VARIANT_TAG.exec(tag) ?? []
  if (opaque === undefined) {
    return tag
  }
  return strength === 'b' ? opaque : `${strength === 'w' ? 'W/' : ''}"${opaque}"`
}
