import { replaceEvery } from './replace'
import { isContainer, type Value, type ValueObject } from './value'

/** The keys and array indexes that lead from the root to a value. */
export type Path = readonly string[]

/** `~0` and `~1` are JSON Pointer's. The others let a key stand in a dotted name or a list. */
const ESCAPES: Record<string, string> = { '~0': '~', '~1': '/', '~2': '.', '~3': ',' }
const ESCAPE_OF = Object.fromEntries(Object.entries(ESCAPES).map(([code, sign]) => [sign, code]))

/** A JSON Pointer if it starts with a slash, else a dotted name. */
export function parsePath(text: string): Path {
  return text.startsWith('/') ? text.slice(1).split('/').map(unescapeSegment) : parseDotted(text)
}

/** Reads a dotted name such as `users.0.name`. Empty text is the root. */
export function parseDotted(text: string): Path {
  return text === '' ? [] : text.split('.').map(unescapeSegment)
}

function unescapeSegment(segment: string): string {
  return replaceEvery(segment, /~[0-3]/g, (sequence) => ESCAPES[sequence] ?? sequence)
}

/** A path as a dotted name, or as a JSON Pointer if its first key is empty. */
export function spellPath(path: Path): string {
  const dotted = path.map(escapeSegment).join('.')
  return path[0] === '' ? spellPointer(path) : dotted
}

/** A path as a JSON Pointer (RFC 6901). */
export function spellPointer(path: Path): string {
  return path.map((key) => `/${replaceEvery(key, /[~/]/g, escapeSign)}`).join('')
}

/** A key as one segment of a dotted name. */
export function escapeSegment(key: string): string {
  return replaceEvery(key, /[~.,]|^\//g, escapeSign)
}

function escapeSign(sign: string): string {
  return ESCAPE_OF[sign] ?? sign
}

/** The path of the first value, in document order, that passes the test together with its key. */
export function findPath(
  value: Value,
  test: (value: Value, key: string) => boolean,
  key = '',
): Path | undefined {
  if (test(value, key)) {
    return []
  }
  if (!isContainer(value)) {
    return undefined
  }
  for (const name of Object.keys(value)) {
    const rest = findPath((value as ValueObject)[name] as Value, test, name)
    if (rest) {
      return [name, ...rest]
    }
  }
  return undefined
}
