import { ExactNumber } from '../engine/core/number'
import { Problem } from '../engine/core/problem'
import { plural, quoted } from '../engine/core/text'
import { isContainer, type Value } from '../engine/core/value'
import type { Notes } from '../engine/formats/format'
import type { DecodeOptions } from './options'

const PLAIN_INTEGER = /^-?\d+$/

/** The value in JavaScript's own types. A number that none of them holds is never lost unsaid. */
export function nativeValue(root: Value, inexact: DecodeOptions['inexact'], notes: Notes): unknown {
  const path: (string | number)[] = []
  let inexactCount = 0
  let firstPath = ''

  function convert(value: Value): unknown {
    if (Array.isArray(value)) {
      return value.map((item, index) => convertAt(index, item))
    }
    if (isContainer(value)) {
      const members = Object.entries(value)
      return Object.fromEntries(members.map(([key, member]) => [key, convertAt(key, member)]))
    }
    if (isUnsafeInteger(value)) {
      return BigInt(String(value))
    }
    return value instanceof ExactNumber ? convertInexact(value) : value
  }

  function convertAt(segment: string | number, value: Value): unknown {
    path.push(segment)
    const converted = convert(value)
    path.pop()
    return converted
  }

  function convertInexact({ text }: ExactNumber): string | number {
    if (inexactCount++ === 0) {
      firstPath = path.join('.')
    }
    if (inexact === 'text') {
      return text
    }
    if (inexact === 'round') {
      return Number(text)
    }
    throw new Problem('not-acceptable', `A number cannot hold the value at ${quoted(firstPath)}.`, {
      path: firstPath,
      hint: "Keep its digits with { inexact: 'text' }, or accept the nearest number with { inexact: 'round' }.",
    })
  }

  const converted = convert(root)
  if (inexactCount > 0) {
    const change = inexact === 'text' ? 'kept as text' : 'rounded'
    notes.push(`${plural(inexactCount, 'number')} ${change}, the first at ${quoted(firstPath)}`)
  }
  return converted
}

/** Past 2 ** 53 a double may print as the digits that were read, and still be another integer. */
function isUnsafeInteger(value: Value): boolean {
  const isUnsafe = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER
  return (isUnsafe || value instanceof ExactNumber) && PLAIN_INTEGER.test(String(value))
}
