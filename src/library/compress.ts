import { z } from 'zod'
import { renderCheapest } from '../engine/pipeline/cheapest'
import { checkOptions, viewOptions } from '../engine/pipeline/options'
import { readSource } from '../engine/pipeline/source'
import type { Compressed, Options } from './options'

const schema = z.object(viewOptions)

/** JSON.stringify cannot write a BigInt, so each goes through it as a string with this prefix. */
const BIGINT_MARK = `bigint-${Math.random().toString(36).slice(2)}:`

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

/** As JSON.stringify, but a BigInt is written as a number, and no value is lost in silence. */
function jsonOf(value: unknown): string {
  const text = JSON.stringify(value ?? null, (key, member) => {
    assertJsonCanHold(member, key)
    return typeof member === 'bigint' ? BIGINT_MARK + member : member
  })
  return text.replace(new RegExp(`"${BIGINT_MARK}(-?\\d+)"`, 'g'), '$1')
}

/** JSON.stringify turns NaN and Infinity into null, and a Map or a Set into `{}`. */
function assertJsonCanHold(member: unknown, key: string): void {
  if (typeof member === 'number' && !Number.isFinite(member)) {
    throw new TypeError(`JSON cannot hold the ${member} at ${JSON.stringify(key)}.`)
  }
  if (member instanceof Map || member instanceof Set) {
    throw new TypeError(
      `JSON cannot hold the ${member.constructor.name} at ${JSON.stringify(key)}.`,
    )
  }
}
