import fc from 'fast-check'
import { expect, test } from 'vitest'
import { escapePart, isDocumentName, unescapePart } from '../../../src/library/memory/names'

const pieces = fc.constantFrom(
  'x--',
  '_',
  '_0020',
  '_002f',
  '.',
  'a',
  ' ',
  'é',
  '😀',
  '\ud83d',
  '#',
)
const part = fc.array(pieces, { minLength: 1, maxLength: 5 }).map((chosen) => chosen.join(''))
const RUNS = { seed: 1, numRuns: 3000 }

test('every file name has a valid document name that leads back to it', () => {
  const fileName = part.filter((name) => name !== '.' && name !== '..')
  const property = fc.property(fileName, (name) => {
    expect(isDocumentName(escapePart(name))).toBe(true)
    expect(unescapePart(escapePart(name))).toBe(name)
  })
  fc.assert(property, RUNS)
})

test('every document name has a file name that leads back to it', () => {
  const property = fc.property(part.filter(isDocumentName), (name) => {
    expect(escapePart(unescapePart(name))).toBe(name)
  })
  fc.assert(property, RUNS)
})
