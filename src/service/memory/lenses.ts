import { z } from 'zod'
import { didYouMean } from '../../engine/core/nearest'
import { ExactNumber } from '../../engine/core/number'
import { Problem } from '../../engine/core/problem'
import { quoted } from '../../engine/core/text'
import {
  getOwn,
  isContainer,
  isObject,
  mapMembers,
  type Value,
  type ValueObject,
} from '../../engine/core/value'
import { checkOptions, sliceOf, sliceOptions } from '../../engine/pipeline/options'
import { applySlice, type Sliced } from '../../engine/slice/slice'

const MAX_LENSES = 200

const id = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const lens = z.object({
  ...sliceOptions,
  path: id.optional(),
  ids: z.union([z.array(id), id.transform((one) => [one])]).optional(),
  key: z.string().default('id'),
  description: z.string().optional(),
})

export type Lens = z.output<typeof lens>

export function lensNames(document: Value): string[] {
  return Object.keys(lensesOf(document))
}

export function lensOf(document: Value, name: string): Lens {
  const lenses = lensesOf(document)
  const declared = getOwn(lenses, name)
  if (declared === undefined) {
    throw new Problem('no-such-lens', `There is no lens ${quoted(name)}.`, {
      hint: didYouMean(name, Object.keys(lenses)),
    })
  }
  return asUnsound(name, () => {
    if (!isObject(declared)) {
      throw new Problem('unsound-lens', 'It must be an object of slice options.')
    }
    return checkOptions(lens, bigNumbersAsText(declared) as ValueObject)
  })
}

export function applyLens(document: Value, name: string): Sliced {
  const { ids, key, ...options } = lensOf(document, name)
  return asUnsound(name, () =>
    applySlice(document, { ...sliceOf(options), members: ids && { column: key, ids } }),
  )
}

/** `apply` lets a caller that needs the slices anyway work them out once. */
export function assertSoundLenses(
  document: Value,
  apply = (name: string): Sliced => applyLens(document, name),
): void {
  const declared = isObject(document) ? getOwn(document, '_lenses') : undefined
  if (declared !== undefined && !isObject(declared)) {
    throw new Problem('unsound-lens', '_lenses must be an object, with a key for each lens.')
  }
  const names = lensNames(document)
  if (names.length > MAX_LENSES) {
    throw new Problem('too-large', `A document may have at most ${MAX_LENSES} lenses.`)
  }
  for (const name of names) {
    apply(name)
  }
}

function lensesOf(document: Value): ValueObject {
  const lenses = isObject(document) ? getOwn(document, '_lenses') : undefined
  return isObject(lenses) ? lenses : {}
}

function asUnsound<Result>(name: string, work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof Problem)) {
      throw error
    }
    throw new Problem('unsound-lens', `The lens ${quoted(name)} is not sound. ${error.message}`, {
      hint: error.facts.hint,
      lens: name,
    })
  }
}

/** Operands and ids are read as the cell's type anyway. */
function bigNumbersAsText(value: Value): Value {
  return value instanceof ExactNumber
    ? value.text
    : isContainer(value)
      ? mapMembers(value, bigNumbersAsText)
      : value
}
