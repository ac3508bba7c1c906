import { field } from './dom'

export type Query = Record<string, string>

export interface Answer {
  ok: boolean
  headers: Headers
  text: string
  /** For a refusal: its code, and its cause with the hint. */
  code?: string
  trouble?: string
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
    return { ...answer, code, trouble: `${line ? `Line ${line}: ` : ''}${detail} ${hint}` }
  } catch {
    return failed('The server could not be reached.')
  }
}

const failed = (trouble: string): Answer => ({
  ok: false,
  headers: new Headers(),
  text: '',
  trouble,
})

export function savingOf(
  headers: Headers,
  against: string,
): [text: string, tone: 'good' | 'bad' | ''] {
  const [tokens = 0, baseline = 0] = ['x-tokens', 'x-tokens-baseline'].map((name) =>
    Number(headers.get(name)),
  )
  const percent = headers.get('x-tokens-saved-percent')?.replace('-', '')
  const [cost, before] = [
    `${tokens.toLocaleString('en')} tokens`,
    `${against} (${baseline.toLocaleString('en')})`,
  ]
  if (tokens === baseline) {
    return [`${cost}, the same as ${against}`, '']
  }
  return tokens < baseline
    ? [`${cost}: ${percent}% fewer than ${before}`, 'good']
    : [`${cost}: ${percent}% more than ${before}`, 'bad']
}

/** For work that a newer call overtakes: the function that it returns says whether this call is still the latest. */
export function turns(): () => () => boolean {
  let latest = 0
  return () => {
    const own = ++latest
    return () => own === latest
  }
}
