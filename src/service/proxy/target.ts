import { Problem } from '../../engine/core/problem'
import type { Route } from '../../http/transcode/links'
import { KEY_PREFIX } from '../settings/settings'
import type { Upstream } from '../settings/upstreams'

const MAX_DECODINGS = 4

/** The upstream's URL for a path and query as the caller sent them. */
export function targetOf(upstream: Upstream, path: string, query: string): URL {
  // Some SDKs put their key in the query.
  const pairs = query
    .split('&')
    .filter((pair) => !new URLSearchParams(pair).values().next().value?.startsWith(KEY_PREFIX))
  const search = pairs.join('&')
  const plain = fullyDecoded(path)
  if (
    plain === undefined ||
    plain.split(/[/\\]/).some((segment) => /^\s*\.\.[\s.]*(?:[;?#\0]|$)/.test(segment))
  ) {
    throw new Problem(
      'bad-path',
      "The path climbs out of the upstream's base URL, or could be read so.",
    )
  }
  const base = new URL(upstream.url)
  return new URL(
    `${base.origin}${path ? basePath(base) + path : base.pathname}${search && `?${search}`}`,
  )
}

/** The path as the most eager server would read it; undefined if servers would disagree. */
export function fullyDecoded(path: string): string | undefined {
  let text = path
  for (let round = 0; round < MAX_DECODINGS; round++) {
    // Overlong UTF-8 and %u escapes are old ways to hide a dot or a slash.
    if (/%c[01]%|%e0%[89]|%f0%8|%u[\da-f]{4}/i.test(text)) {
      return undefined
    }
    const decoded = text
      .replace(/(?:%[\da-f]{2})+/gi, (run) =>
        Buffer.from(run.replaceAll('%', ''), 'hex').toString(),
      )
      .normalize('NFKC')
    if (decoded === text) {
      return text
    }
    text = decoded
  }
  return undefined
}

export function routeBack(upstream: Upstream, ownOrigin: string): Route {
  const base = new URL(upstream.url)
  const prefix = basePath(base)
  return ({ origin, pathname, search, hash }) => {
    if (origin !== base.origin || !`${pathname}/`.startsWith(`${prefix}/`)) {
      return undefined
    }
    return new URL(
      `${ownOrigin}/proxy/${upstream.name}${pathname.slice(prefix.length)}${search}${hash}`,
    )
  }
}

function basePath({ pathname }: URL): string {
  return pathname.replace(/\/$/, '')
}
