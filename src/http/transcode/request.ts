import { formatLabelled } from '../../engine/formats/formats'
import { writeJson } from '../../engine/formats/json'
import { readSource } from '../../engine/pipeline/source'
import { readBody } from '../body'
import { deleteHeaders } from '../headers'
import { translateConditions } from './etag'
import type { Transcoding } from './transcoding'

/** The headers that describe a body's bytes, and are wrong once it changes. */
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

const LIST_ITEM = /(?:"[^"]*"|[^,])+/g
const TOON_OR_JSON_RANGE = /^(application\/(toon|json)|text\/toon)\s*(;|$)/i
const JSON_RANGE = /^application\/json\s*(;|$)/i
const ZERO_WEIGHT = /;\s*q=0(\.0*)?\s*(;|$)/i

/** The parts of a request that change on its way to a JSON API. */
export interface JsonRequest {
  headers: Headers
  /** Set when the body came as TOON. */
  jsonBody: string | undefined
  /** The caller sent this variant's ETag in If-None-Match. */
  revalidatesVariant: boolean
}

/** The request as a JSON API should see it. */
export async function toJsonRequest(
  request: Request,
  transcoding: Transcoding | undefined,
): Promise<JsonRequest> {
  const headers = new Headers(request.headers)
  const revalidatesVariant = translateConditions(headers, request.method, transcoding?.variant)
  if (transcoding) {
    headers.set('accept', acceptingJson(headers.get('accept') ?? ''))
  }
  if (!request.body || formatLabelled(headers.get('content-type')) !== 'toon') {
    return { headers, jsonBody: undefined, revalidatesVariant }
  }

  const { text } = await readBody(request)
  deleteHeaders(headers, [...BODY_HEADERS, 'transfer-encoding'])
  headers.set('content-type', 'application/json')
  return {
    headers,
    jsonBody: text === '' ? '' : writeJson(readSource(text, 'toon').value),
    revalidatesVariant,
  }
}

/** An Accept header with JSON in place of TOON, and its other ranges as they were. */
function acceptingJson(accept: string): string {
  const ranges = (accept.match(LIST_ITEM) ?? []).map((range) => range.trim())
  const others = ranges.filter((range) => range && !TOON_OR_JSON_RANGE.test(range))
  const json = ranges.find((range) => JSON_RANGE.test(range) && !ZERO_WEIGHT.test(range))
  return [...others, json ?? 'application/json'].join(', ')
}
