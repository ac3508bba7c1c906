import { Problem } from '../core/problem'

// Version 1 of the notation, as docs/packing.md defines it. It is released: add a version rather
// than change it.

export const VERSION = 'v1'
/** The cell of a key that a row lacks. It is also the escape character for cells. */
export const ABSENT = '~'

const MARKER_KEY = /^_+(?:packed|cols|rows|same|fill|refs|value)$/

/** What a packed value uses, so that its legend explains that and no more. */
export type Feature = keyof typeof LEGEND

const LEGEND = {
  cols: 'Each of _rows lists the values of _cols in order',
  rows: '_rows is a table',
  group: 'a{x,y} is an object given as [x,y]',
  list: 'a[{x,y}] is a list of objects, each given as [x,y]',
  same: '_same also holds for every row',
  fill: "_fill gives a field's full text, where <x> is the row's x",
  absent: '~ or no cell means the key is absent',
  json: 'a cell in [] or {} is JSON',
  refs: '@N at the start of a value stands for its entry in _refs',
  value: '_value is the data',
  escapedKey: 'a key such as __rows has one extra _',
  escapedCell: 'a cell starting ~~, ~[ or ~{ has one extra ~',
  escapedRef: 'a value starting @@ and a digit has one extra @',
}

/** The text of `_packed`: the version, and a clause for each feature used. */
export function legendOf(used: Set<Feature>): string {
  const clauses = Object.entries(LEGEND).flatMap(([feature, clause]) =>
    used.has(feature as Feature) ? clause : [],
  )
  return `${VERSION}. ${clauses.join('; ')}`
}

/** Adds an underscore to a key of the data that would be taken for one of the notation's. */
export function escapeKey(key: string, used: Set<Feature>): string {
  if (key[0] !== '_' || !MARKER_KEY.test(key)) {
    return key
  }
  used.add('escapedKey')
  return `_${key}`
}

/** Undoes `escapeKey`. */
export function unescapeKey(key: string): string {
  return key.startsWith('__') && MARKER_KEY.test(key) ? key.slice(1) : key
}

/** The error for packed data that breaks the notation. */
export function malformed(detail: string): Problem {
  return new Problem('invalid-packing', `The packed data cannot be read: ${detail}.`)
}
