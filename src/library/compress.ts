import { z } from 'zod'
import { renderCheapest } from '../engine/pipeline/cheapest'
import { checkOptions, viewOptions } from '../engine/pipeline/options'
import { readSource } from '../engine/pipeline/source'
import type { Compressed, Options } from './options'

const schema = z.object(viewOptions)
const BIGINT_MARK = `bigint-${Math.random().toString(36).slice(2)}:`

/** The form of a value that has the fewest tokens. A string is taken as JSON text, which keeps its numbers exact. */
export function compress(value: unknown, options: Options = {}): Compressed {
  const source = readSource(typeof value === 'string' ? value : jsonOf(value), 'json')
  const { text, format, isPacked, savings } = renderCheapest(source, checkOptions(schema, options))
  const { tokens, baseline } = savings!
  return { text, format, packed: isPacked, tokens, baseline, saved: baseline - tokens }
}

/** As JSON.stringify, but a BigInt is a number, and what it would turn into null or `{}` in silence is refused. */
function jsonOf(value: unknown): string {
  const text = JSON.stringify(value ?? null, (key, member) => {
    if (
      (typeof member === 'number' && !Number.isFinite(member)) ||
      member instanceof Map ||
      member instanceof Set
    ) {
      throw new TypeError(
        `JSON cannot hold the ${typeof member === 'number' ? member : member.constructor.name} at ${JSON.stringify(key)}.`,
      )
    }
    return typeof member === 'bigint' ? BIGINT_MARK + member : member
  })
  return text.replace(new RegExp(`"${BIGINT_MARK}(-?\\d+)"`, 'g'), '$1')
}
