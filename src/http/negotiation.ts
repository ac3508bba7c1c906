import { parseAccept } from 'hono/utils/accept'
import { Problem } from '../engine/core/problem'
import { quoted } from '../engine/core/text'
import { FORMAT_NAMES, FORMATS, type FormatName, formatNamed } from '../engine/formats/formats'
import { type Offer, offerOf, offersNamed } from '../engine/pipeline/view'

const OFFERS: Offer[] = FORMAT_NAMES.filter((format) => !formatNamed(format).byNameOnly).flatMap(
  (format) => formatNamed(format).mediaTypes.map((mediaType) => ({ format, mediaType })),
)

export interface Weight {
  q: number
  /** Asked for by name rather than by a wildcard. */
  named: boolean
}

/** The output rules of the contract, as ranks of offers. */
export function negotiate(
  accept: string | undefined,
  format: FormatName | 'auto' | undefined,
  fallback: FormatName,
): Offer[][] {
  const weigh = weigher(accept)
  const allowed = OFFERS.map((offer) => ({ ...offer, ...weigh(offer.mediaType) }))
    .filter(({ q }) => q > 0)
    .sort((a, b) => b.q - a.q || Number(b.named) - Number(a.named))
    .filter(
      (offer, index, all) => all.findIndex((other) => other.format === offer.format) === index,
    )
  const asAsked = (offer: Offer): Offer =>
    allowed.find((other) => other.format === offer.format && other.named) ?? offer
  if (format) {
    return [offersNamed(format).map(asAsked)]
  }

  const byDefault = allowed.find((offer) => offer.format === fallback)
  if (byDefault && !namesToon(accept)) {
    return [[weigh(offerOf(fallback).mediaType).q > 0 ? offerOf(fallback) : byDefault]]
  }
  if (allowed.length === 0) {
    const hint = `Accept one of ${OFFERS.map(({ mediaType }) => mediaType).join(', ')}.`
    throw new Problem('not-acceptable', `No format here matches Accept: ${quoted(accept ?? '')}.`, {
      hint,
    })
  }
  // Named types of one weight share a rank, so that the cheaper wins.
  const ranks = new Map<number | string, Offer[]>()
  for (const offer of allowed) {
    const rank = offer.named ? offer.q : offer.format
    ranks.set(rank, [...(ranks.get(rank) ?? []), offer])
  }
  return [...ranks.values()]
}

export function namesToon(accept: string | undefined): boolean {
  const weigh = weigher(accept)
  return FORMATS.toon.mediaTypes.map(weigh).some(({ q, named }) => named && q > 0)
}

/** For a report that also has a plain-text form. */
export function prefersText(accept: string | undefined): boolean {
  const [plain, json] = ['text/plain', 'application/json'].map(weigher(accept)) as [Weight, Weight]
  return plain.q > json.q || (plain.q === json.q && plain.named && !json.named)
}

/** The weight that an Accept header gives a media type: that of the most specific range (RFC 9110 §12.5.1). */
function weigher(accept: string | undefined): (mediaType: string) => Weight {
  const ranges = parseAccept(accept?.trim().toLowerCase() || '*/*')
  return (mediaType) => {
    for (const type of [mediaType, mediaType.replace(/\/.*/, '/*'), '*/*', '*']) {
      const range = ranges.find((candidate) => candidate.type === type)
      if (range) {
        return { q: range.q, named: type === mediaType }
      }
    }
    return { q: 0, named: false }
  }
}

export function acceptsCoding(request: Request, name: string): boolean {
  // The edge overwrites Accept-Encoding, and keeps the client's own in `cf`.
  const own = request.cf ? request.cf.clientAcceptEncoding : request.headers.get('accept-encoding')
  const codings = parseAccept(String(own ?? '').toLowerCase())
  const coding =
    codings.find(({ type }) => type === name) ?? codings.find(({ type }) => type === '*')
  return (coding?.q ?? 0) > 0
}
