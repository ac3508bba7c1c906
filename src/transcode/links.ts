import { escapeSegment, parsePath } from '../core/path'
import { parseUrl } from '../core/url'
import { isIndex } from '../slice/cell'
import type { Omission } from '../slice/cut'
import { type Plan, PREFIX, splitQuery } from './plan'

/** Where a URL of the origin's is reached from outside; undefined for one that is not behind us. */
export type Route = (url: URL) => URL | undefined

const LINK = /<([^<>]*)>((?:"(?:[^"\\]|\\.)*"|[^",])*)/g
const NEXT = /;\s*rel\s*=\s*(?:"[^"]*\bnext\b[^"]*"|next\b)/i

/** Brings `Location` and `Link` back through us, with the caller's options. */
export function rewriteLinks(headers: Headers, base: URL, route: Route, given: URLSearchParams): void {
  const through = (target: string, options: URLSearchParams): string => {
    const url = parseUrl(target, base)
    if (!url) return target
    const routed = route(url)
    return routed ? withOptions(routed, options) : url.href
  }
  for (const name of ['location', 'content-location']) {
    const target = headers.get(name)
    if (target) headers.set(name, through(target, given))
  }
  const links = headers.get('link')
  if (!links) return
  const forOtherPages = new URLSearchParams(given.get('resume') ?? given)
  forOtherPages.delete('offset')
  headers.set(
    'link',
    links.replace(
      LINK,
      (_link, target: string, parameters: string) => `<${through(target, forOtherPages)}>${parameters}`,
    ),
  )
}

/** After a cut, `next` is the rest of this page. The origin's own `next` comes with the page's last part. */
export function linkToRest(headers: Headers, self: URL, { given, options }: Plan, omitted: Omission[]): void {
  const depth = parsePath(options.path ?? '').length
  const below = ({ path }: Omission): readonly string[] => parsePath(path).slice(depth)
  const [cut] = omitted.toSorted(
    (a, b) => below(a).length - below(b).length || b.total - b.next_offset - (a.total - a.next_offset),
  )
  if (!cut) return
  const rest = new URLSearchParams(given)
  rest.set('offset', String(cut.next_offset))
  if (below(cut).length > 0) {
    // The rows that were cut lie further in, so the options must now speak of them.
    rest.set('path', cut.path)
    for (const name of [...rest.keys()]) if (/^(where\.|sort$|limit$|fields$)/.test(name)) rest.delete(name)
    const lead = below(cut)
      .flatMap((key) => (isIndex(key) ? [] : `${escapeSegment(key)}.`))
      .join('')
    const fields = options.fields?.filter((field) => field.startsWith(lead)).map((field) => field.slice(lead.length))
    if (fields?.length) rest.set('fields', fields.join(','))
  } else if (options.limit !== undefined) rest.set('limit', String(options.limit - cut.shown))
  if (!given.has('resume') && (below(cut).length > 0 || options.limit !== undefined))
    rest.set('resume', given.toString())

  const others = (headers.get('link')?.match(LINK) ?? []).filter((link) => !NEXT.test(link.slice(link.indexOf('>'))))
  headers.set('link', [`<${withOptions(self, rest)}>; rel="next"`, ...others].join(', '))
}

function withOptions(url: URL, options: URLSearchParams): string {
  const ours = new URLSearchParams(Array.from(options, ([name, value]) => [PREFIX + name, value]))
  const query = [splitQuery(url.search).theirs, ours.toString()].filter(Boolean).join('&')
  return `${url.origin}${url.pathname}${query && `?${query}`}${url.hash}`
}
