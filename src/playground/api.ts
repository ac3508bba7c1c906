import { field } from './dom'

export type Query = Record<string, string>

export interface Answer {
  ok: boolean
  headers: Headers
  text: string
  /** For a refusal: its code, and its cause with the hint. */
  code?: string
  error?: string
}

/** Options that are empty are left out. */
export function urlOf(path: string, query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== ''))
    .toString()
    .replaceAll('%2C', ',')
  return location.origin + path + (search && `?${search}`)
}

/** Calls the public API, as any other client would. With a body it is a POST. */
export async function call(path: string, query: Query = {}, body?: string | Blob): Promise<Answer> {
  const key = field('key').value.trim()
  if (/[^!-~]/.test(key)) {
    return failed('An API key has only ASCII letters, digits and signs.')
  }
  try {
    // A browser would label a file by its name, where curl labels nothing.
    const headers = {
      ...(body !== undefined && { 'content-type': 'text/plain' }),
      ...(key && { 'x-toon-key': key }),
    }
    const response = await fetch(urlOf(path, query), {
      method: body === undefined ? 'GET' : 'POST',
      body,
      headers,
    })
    const answer = { ok: response.ok, headers: response.headers, text: await response.text() }
    if (!response.headers.get('content-type')?.includes('problem+json')) {
      return answer
    }
    const { code, detail, hint, line } = JSON.parse(answer.text)
    return { ...answer, code, error: `${line ? `Line ${line}: ` : ''}${detail} ${hint}` }
  } catch {
    return failed('The server could not be reached.')
  }
}

const failed = (error: string): Answer => ({
  ok: false,
  headers: new Headers(),
  text: '',
  error,
})

export function savingOf(
  headers: Headers,
  against: string,
): { text: string; tone: 'good' | 'bad' | '' } {
  const tokens = Number(headers.get('x-tokens'))
  const baseline = Number(headers.get('x-tokens-baseline'))
  const percent = headers.get('x-tokens-saved-percent')?.replace('-', '')
  const cost = `${tokens.toLocaleString('en')} tokens`
  const before = `${against} (${baseline.toLocaleString('en')})`
  if (tokens === baseline) {
    return { text: `${cost}, the same as ${against}`, tone: '' }
  }
  return tokens < baseline
    ? { text: `${cost}: ${percent}% fewer than ${before}`, tone: 'good' }
    : { text: `${cost}: ${percent}% more than ${before}`, tone: 'bad' }
}

/**
 * Lets a task drop a stale response. Call the result when a task starts: it gives an `isCurrent`
 * function, which is true until the next task starts.
 */
export function taskSequence(): () => () => boolean {
  let latest = 0
  return () => {
    const own = ++latest
    return () => own === latest
  }
}
