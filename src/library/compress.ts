import * as z from 'zod'
import { renderCheapest } from '../engine/pipeline/cheapest'
import { checkOptions, viewOptions } from '../engine/pipeline/options'
import { readSource } from '../engine/pipeline/source'
import { jsonOf } from './json-of'
import type { Compressed, Options } from './options'

const schema = z.object(viewOptions)

/**
 * The form of a value that has the fewest tokens.
 * A string is taken as JSON text, which keeps its numbers exact.
 *
 * @example
 * const { text, saved } = compress(orders, { fields: ['id', 'status'] })
 */
export function compress(value: unknown, options: Options = {}): Compressed {
  const source = readSource(typeof value === 'string' ? value : jsonOf(value), 'json')
  const { text, format, isPacked, savings } = renderCheapest(source, checkOptions(schema, options))
  const { tokens, baseline } = savings
  return { text, format, packed: isPacked, tokens, baseline, saved: baseline - tokens }
}
