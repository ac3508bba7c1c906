import { didYouMean } from '../core/nearest'
import { type Path, parseDotted, spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { plural, quoted } from '../core/text'
import { getOwn, isContainer, isObject, type Value } from '../core/value'
import { cellsAt, comparerTo, isIndex } from './cell'

/** The value at a path, and that path with each `id=…` segment turned into the index or key that it picked. */
export function locate(root: Value, segments: Path): { value: Value; path: Path } {
  let value = root
  const path: string[] = []
  for (const segment of segments) {
    const key = keyFor(value, segment, path)
    value = (value as Record<string, Value>)[key]!
    path.push(key)
  }
  return { value, path }
}

function keyFor(value: Value, segment: string, path: Path): string {
  const isThere = Array.isArray(value)
    ? isIndex(segment) && Number(segment) < value.length
    : isObject(value) && getOwn(value, segment) !== undefined
  if (isThere) {
    return segment
  }
  const place = path.length > 0 ? quoted(spellPath(path), 200) : 'the root'
  const missing = (detail: string, hint: string): Problem =>
    new Problem('no-such-path', detail, { path: spellPath([...path, segment]), hint })
  if (!isContainer(value)) {
    throw missing(
      `There is no ${quoted(segment)} in ${place}, which is a single value.`,
      'End the path there.',
    )
  }

  const equals = segment.indexOf('=')
  if (equals > 0) {
    const [column, wanted] = [parseDotted(segment.slice(0, equals)), segment.slice(equals + 1)]
    const compare = comparerTo(wanted)
    const matches = Object.entries(value).filter(([, row]) =>
      cellsAt(row, column).some((cell) => compare(cell) === 0),
    )
    if (matches.length === 1) {
      return matches[0]![0]
    }
    if (matches.length > 1) {
      throw new Problem(
        'ambiguous-path',
        `${matches.length} rows in ${place} have ${quoted(segment)}.`,
        {
          path: spellPath([...path, segment]),
        },
      )
    }
    const present = Object.values(value).flatMap((row) =>
      cellsAt(row, column)
        .filter((cell) => !isContainer(cell))
        .map(String),
    )
    throw missing(`No row in ${place} has ${quoted(segment)}.`, didYouMean(wanted, present))
  }
  if (Array.isArray(value)) {
    throw missing(
      `There is no ${quoted(segment)} in ${place}, which is an array of ${plural(value.length, 'row')}.`,
      'Pick a row by its index from 0, or as id=VALUE. To pick a column, use fields=.',
    )
  }
  const keys = Object.keys(value)
  const listed = keys
    .slice(0, 50)
    .map((key) => quoted(key))
    .join(', ')
  throw missing(
    `There is no ${quoted(segment)} in ${place}. Its keys are ${listed || 'none'}${keys.length > 50 ? ` and ${keys.length - 50} more` : ''}.`,
    didYouMean(segment, keys),
  )
}
