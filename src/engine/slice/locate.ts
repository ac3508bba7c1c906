import { didYouMean } from '../core/nearest'
import { type Path, parseDotted, spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { plural, quoted } from '../core/text'
import { getOwn, isContainer, isObject, type Value, type ValueObject } from '../core/value'
import { cellsAt, comparerTo, isIndex } from './cell'

const MAX_QUOTED_PATH_LENGTH = 200
const MAX_LISTED_KEYS = 50

/**
 * The value at a path, and that path with each `id=…` segment turned into the index or key that it
 * picked.
 */
export function locate(root: Value, segments: Path): { value: Value; path: Path } {
  let value = root
  const path: string[] = []
  for (const segment of segments) {
    const key = keyFor(value, segment, path)
    value = (value as ValueObject)[key] as Value
    path.push(key)
  }
  return { value, path }
}

/** A path as an error message shows it. */
export function quotedPath(path: Path): string {
  return quoted(spellPath(path), MAX_QUOTED_PATH_LENGTH)
}

function keyFor(value: Value, segment: string, path: Path): string {
  const isThere = Array.isArray(value)
    ? isIndex(segment) && Number(segment) < value.length
    : isObject(value) && getOwn(value, segment) !== undefined
  if (isThere) {
    return segment
  }
  if (isContainer(value) && segment.indexOf('=') > 0) {
    return keyOfMatchingRow(value, segment, path)
  }
  throw missingMember(value, segment, path)
}

/** Resolves a `column=value` segment, which must match exactly one row. */
function keyOfMatchingRow(rows: Value[] | ValueObject, segment: string, path: Path): string {
  const equals = segment.indexOf('=')
  const column = parseDotted(segment.slice(0, equals))
  const wanted = segment.slice(equals + 1)
  const compare = comparerTo(wanted)
  const matchingKeys = Object.entries(rows)
    .filter(([, row]) => cellsAt(row, column).some((cell) => compare(cell) === 0))
    .map(([key]) => key)
  if (matchingKeys.length > 1) {
    const detail = `${matchingKeys.length} rows in ${placeName(path)} have ${quoted(segment)}.`
    throw new Problem('ambiguous-path', detail, { path: spellPath([...path, segment]) })
  }
  const [key] = matchingKeys
  if (key !== undefined) {
    return key
  }
  const present = Object.values(rows)
    .flatMap((row) => cellsAt(row, column))
    .filter((cell) => !isContainer(cell))
    .map(String)
  throw new Problem('no-such-path', `No row in ${placeName(path)} has ${quoted(segment)}.`, {
    path: spellPath([...path, segment]),
    hint: didYouMean(wanted, present),
  })
}

function missingMember(parent: Value, segment: string, path: Path): Problem {
  const opening = `There is no ${quoted(segment)} in ${placeName(path)}`
  const problem = (detail: string, hint: string): Problem =>
    new Problem('no-such-path', detail, { path: spellPath([...path, segment]), hint })
  if (!isContainer(parent)) {
    return problem(`${opening}, which is a single value.`, 'End the path there.')
  }
  if (Array.isArray(parent)) {
    return problem(
      `${opening}, which is an array of ${plural(parent.length, 'row')}.`,
      'Pick a row by its index from 0, or as id=VALUE. To pick a column, use fields=.',
    )
  }
  const keys = Object.keys(parent)
  return problem(`${opening}. Its keys are ${listKeys(keys)}.`, didYouMean(segment, keys))
}

function placeName(path: Path): string {
  return path.length > 0 ? quotedPath(path) : 'the root'
}

function listKeys(keys: string[]): string {
  if (keys.length === 0) {
    return 'none'
  }
  const shown = keys.slice(0, MAX_LISTED_KEYS).map((key) => quoted(key))
  const more = keys.length - shown.length
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '')
}
