import { type Answer, type CallOptions, call, type Query } from '../api'

export type Format = 'toon' | 'text'

export interface ListedDocument {
  name: string
  revision: number
  tokens: number | null
  lenses: string[]
  format: Format
  version: string
  bytes: number
}

export interface Listing<Entry = ListedDocument> {
  docs: Entry[]
  cursor: string | null
}

const NAME_PART = /^[a-z\d][\w.-]*$/i

/** These replace the API's hints, which speak of routes, headers and options. */
const HINTS: Record<string, string> = {
  unauthorized: 'Check the API key at the top of the page.',
  forbidden: 'Enter a key that has this right at the top of the page.',
  'no-such-document': 'Choose a document from the list.',
  'no-such-revision': 'Open the document to see its revisions.',
  'no-such-path': 'The document may have changed. Open the whole of it.',
  'stale-write': 'Nothing was changed. Reload to see the newest revision.',
  'invalid-document': 'Correct it, and save again.',
  'invalid-option': '',
  'empty-body': 'Write something first.',
  'storage-failed': 'Try again.',
}

/** A request that failed, in words for this page. */
export class RequestError extends Error {
  readonly code?: string

  constructor({ problem, error }: Answer) {
    const line = problem?.line ? `Line ${problem.line}: ` : ''
    const hint = problem && HINTS[problem.code]
    super(hint === undefined ? error : `${line}${problem?.detail} ${hint}`.trim())
    this.code = problem?.code
  }
}

export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof RequestError && error.code === code

/** Calls a route under `/v1/memory`, and throws unless it succeeds. */
export async function request(
  path: string,
  query?: Query,
  body?: string,
  options?: CallOptions,
): Promise<Answer> {
  // A browser would resolve "..", "?" or "#" in a name, and call some other route.
  if (path && !path.split('/').every((part) => NAME_PART.test(part))) {
    throw new Error(
      'A name has only letters, digits, ".", "_" and "-", and begins with a letter or digit. A document\'s may have "/" between such parts.',
    )
  }
  const answer = await call(`/v1/memory${path && `/${path}`}`, query, body, options)
  if (!answer.ok) {
    throw new RequestError(answer)
  }
  return answer
}

export async function getJson<Report>(path: string, query?: Query): Promise<Report> {
  return JSON.parse((await request(path, query)).text)
}

export async function postJson<Report>(
  path: string,
  body: object,
  headers?: Record<string, string>,
): Promise<Report> {
  return JSON.parse((await request(path, {}, JSON.stringify(body), { headers })).text)
}

/** A document's row in the listing, or undefined if it does not exist now. */
export async function findDocument(
  space: string,
  doc: string,
): Promise<ListedDocument | undefined> {
  let cursor: string | null = ''
  while (cursor !== null) {
    const page: Listing = await getJson(`${space}/docs`, { prefix: doc, cursor })
    const found = page.docs.find(({ name }) => name === doc)
    if (found) {
      return found
    }
    cursor = page.cursor
  }
  return undefined
}

/** The headers that let a write land only on this version, or only where there is no document. */
export function onlyIfAt(version: string | undefined): Record<string, string> {
  return version ? { 'if-match': `"${version}"` } : { 'if-none-match': '*' }
}
