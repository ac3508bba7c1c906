import { PROBLEMS, Problem, type ProblemCode } from '../../engine/core/problem'

export interface ServerOptions {
  /** The server, such as `http://localhost:8787`. */
  url: string | URL
  /** An API key with a right to the space. */
  key: string
  /** Stands in for the global `fetch`, for example to call a service binding. */
  fetch?: (url: string, init: RequestInit) => Promise<Response> | Response
}

export interface MemoryOptions extends ServerOptions {
  space: string
}

export interface Call {
  query?: Record<string, string | number | boolean | undefined>
  headers?: Record<string, string>
  body?: string
}

export interface Reply {
  headers: Headers
  text: string
}

/** Calls a route, whose path is what follows `/v1/memory`. */
export type Send = (method: string, path: string, call?: Call) => Promise<Reply>

const TIMEOUT_MS = 60_000
const RETRY_DELAYS_MS = [200, 1000, 2000]
const PASSING_STATUSES = [502, 503, 504]

/**
 * Retries a passing failure. Every try of a call has one Idempotency-Key, so a write lands once.
 */
export function connect({ url, key, fetch: send = fetch }: ServerOptions): Send {
  const server = serverAddress(url)
  if (typeof key !== 'string' || !/^[!-~]+$/.test(key)) {
    throw new TypeError('The key must be an API key, which begins with tek_.')
  }

  return async (method, path, { query = {}, headers, body } = {}) => {
    const target = new URL(`${server}/v1/memory${path}`)
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) {
        target.searchParams.set(name, String(value))
      }
    }
    const init: RequestInit = {
      method,
      body,
      // Following a redirect would hand the key to another host.
      redirect: 'manual',
      headers: {
        'X-Toon-Key': key,
        Accept: 'application/json',
        ...(method !== 'GET' && { 'Idempotency-Key': crypto.randomUUID() }),
        ...headers,
      },
    }
    for (let attempt = 0; ; attempt++) {
      let failure: Error
      let isPassing = true
      try {
        const signal = AbortSignal.timeout(TIMEOUT_MS)
        const response = await send(target.href, { ...init, signal })
        // `response.text()` would drop a byte order mark.
        const decoder = new TextDecoder('utf-8', { fatal: false, ignoreBOM: true })
        const text = decoder.decode(await response.arrayBuffer())
        if (response.ok) {
          return { headers: response.headers, text }
        }
        failure = failureOf(server, response.status, text)
        isPassing = PASSING_STATUSES.includes(response.status)
      } catch (cause) {
        failure = new Error(`No answer from ${server}: ${reasonOf(cause as Error)}.`, { cause })
      }
      const waitMs = RETRY_DELAYS_MS[attempt]
      if (!isPassing || waitMs === undefined) {
        throw failure
      }
      await new Promise((resume) => setTimeout(resume, waitMs))
    }
  }
}

/** A server's URL with no credentials, query or final slash. */
export function serverAddress(url: string | URL): string {
  if (!/^https?:\/\/[^/]/i.test(String(url))) {
    throw new TypeError('The URL must be that of a server, such as http://localhost:8787.')
  }
  const { origin, pathname } = new URL(url)
  return origin + pathname.replace(/\/+$/, '')
}

export function hasCode(error: unknown, ...codes: ProblemCode[]): error is Problem {
  return error instanceof Problem && codes.includes(error.code)
}

function failureOf(server: string, httpStatus: number, text: string): Error {
  try {
    const { type: _type, title: _title, status: _status, code, detail, ...facts } = JSON.parse(text)
    if (Object.hasOwn(PROBLEMS, code)) {
      return new Problem(code, detail, facts)
    }
    if (typeof detail === 'string') {
      return new Error(detail)
    }
  } catch {
    // Something other than toon-edge has answered.
  }
  return new Error(
    `${server} answered with status ${httpStatus}. Check that it is toon-edge's URL.`,
  )
}

function reasonOf({ message, cause }: Error): string {
  return (cause instanceof Error && cause.message) || message
}
