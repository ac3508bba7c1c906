/** Marks the query parameters that are options for the transcoder, as in `toon.fields=id`. */
export const OPTION_PREFIX = 'toon.'

/** A query, divided between the API and the transcoder. */
export interface SplitQuery {
  /** The API's own parameters, byte for byte as sent, without the `?`. */
  apiQuery: string
  /** The `toon.` parameters, without their prefix. */
  callerOptions: URLSearchParams
}

/** Takes the `toon.` options out of a URL's `search`. */
export function splitQuery(search: string): SplitQuery {
  const callerOptions = new URLSearchParams()
  const apiPairs: string[] = []
  for (const pair of search.slice(1).split('&')) {
    const [entry] = new URLSearchParams(pair)
    const [name, value] = entry ?? ['', '']
    if (name.startsWith(OPTION_PREFIX)) {
      callerOptions.append(name.slice(OPTION_PREFIX.length), value)
    } else {
      apiPairs.push(pair)
    }
  }
  return { apiQuery: apiPairs.join('&'), callerOptions }
}

/** The URL with these `toon.` options in place of any that it has. */
export function withOptions(url: URL, options: URLSearchParams): string {
  const prefixed = new URLSearchParams()
  for (const [name, value] of options) {
    prefixed.append(OPTION_PREFIX + name, value)
  }
  const query = [splitQuery(url.search).apiQuery, prefixed.toString()].filter(Boolean).join('&')
  return `${url.origin}${url.pathname}${query && `?${query}`}${url.hash}`
}
