import { parseUrl } from '../../engine/core/url'
import { rowOptions } from '../../engine/pipeline/options'
import { PREFIX, splitQuery } from './plan'
import type { NextPart } from './rest'

/** Where a URL of the origin's is reached from outside; undefined for one that is not behind us. */
export type Route = (url: URL) => URL | undefined

const LINK = /<([^<>]*)>((?:"(?:[^"\\]|\\.)*"|[^",])*)/g
const NEXT = /;\s*rel\s*=\s*(?:"[^"]*\bnext\b[^"]*"|next\b)/i

/** Brings `Location` and `Link` back through us, with the caller's options. */
export function rewriteLinks(
  headers: Headers,
  base: URL,
  route: Route,
  given: URLSearchParams,
  method: string,
): void {
  const through = (target: string, options: URLSearchParams): string => {
    const url = parseUrl(target, base)
    if (!url) {
      return target
    }
    const routed = route(url)
    return routed ? withOptions(routed, options) : url.href
  }
  // A slice of what a POST answered says nothing of the resource that it made.
  const isRead = method === 'GET' || method === 'HEAD'
  const forLocation = isRead
    ? given
    : new URLSearchParams([...given].filter(([name]) => !(name.split('.')[0]! in rowOptions)))
  for (const name of ['location', 'content-location']) {
    const target = headers.get(name)
    if (target) {
      headers.set(name, through(target, forLocation))
    }
  }
  const links = headers.get('link')
  if (!links) {
    return
  }
  const forOtherPages = new URLSearchParams(given)
  for (const name of ['offset', 'rest']) {
    forOtherPages.delete(name)
  }
  headers.set(
    'link',
    links.replace(
      LINK,
      (_link, target: string, parameters: string) =>
        `<${through(target, forOtherPages)}>${parameters}`,
    ),
  )
}

/** While rows of this page are left, `next` leads to them. The origin's own `next` comes with the page's last part. */
export function linkToRest(
  headers: Headers,
  self: URL,
  given: URLSearchParams,
  next: NextPart | undefined,
): void {
  if (!next) {
    return
  }
  const options = new URLSearchParams(given)
  options.set('offset', String(next.offset))
  if (next.rest) {
    options.set('rest', next.rest)
  } else {
    options.delete('rest')
  }
  const others = (headers.get('link')?.match(LINK) ?? []).filter(
    (link) => !NEXT.test(link.slice(link.indexOf('>'))),
  )
  headers.set('link', [`<${withOptions(self, options)}>; rel="next"`, ...others].join(', '))
}

function withOptions(url: URL, options: URLSearchParams): string {
  const ours = new URLSearchParams(Array.from(options, ([name, value]) => [PREFIX + name, value]))
  const query = [splitQuery(url.search).theirs, ours.toString()].filter(Boolean).join('&')
  return `${url.origin}${url.pathname}${query && `?${query}`}${url.hash}`
}
