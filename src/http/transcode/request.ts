import { formatLabelled } from '../../engine/formats/formats'
import { writeJson } from '../../engine/formats/json'
import { readSource } from '../../engine/pipeline/source'
import { readBody } from '../body'
import { translateConditions } from './etag'
import type { Plan } from './plan'

/** What a changed body makes untrue. */
export const BODY_HEADERS = [
  'content-length',
  'content-encoding',
  'content-md5',
  'digest',
  'content-digest',
  'repr-digest',
  'content-range',
  'accept-ranges',
]

export interface Inbound {
  headers: Headers
  /** Set when the body had to change. */
  json: string | undefined
  revalidatesVariant: boolean
}

/** The request as a JSON API should see it. */
export async function inbound(request: Request, plan: Plan | undefined): Promise<Inbound> {
  const headers = new Headers(request.headers)
  const revalidatesVariant = translateConditions(headers, request.method, plan?.variant)
  if (plan) {
    headers.set('accept', acceptingJson(headers.get('accept') ?? ''))
  }
  if (!request.body || formatLabelled(headers.get('content-type')) !== 'toon') {
    return { headers, json: undefined, revalidatesVariant }
  }

  const { text } = await readBody(request)
  for (const name of [...BODY_HEADERS, 'transfer-encoding']) {
    headers.delete(name)
  }
  headers.set('content-type', 'application/json')
  return {
    headers,
    json: text === '' ? '' : writeJson(readSource(text, 'toon').value),
    revalidatesVariant,
  }
}

function acceptingJson(accept: string): string {
  const kept = (accept.match(/(?:"[^"]*"|[^,])+/g) ?? []).map((range) => range.trim())
  const others = kept.filter(
    (range) => range && !/^(application\/(toon|json)|text\/toon)\s*(;|$)/i.test(range),
  )
  const json = kept.find(
    (range) => /^application\/json\s*(;|$)/i.test(range) && !/;\s*q=0(\.0*)?\s*(;|$)/i.test(range),
  )
  return [...others, json ?? 'application/json'].join(', ')
}
