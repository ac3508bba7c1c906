import { isContainer, type Value } from './value'

export type Path = readonly string[]

/** A JSON Pointer if it starts with a slash, else a dotted name. */
export function parsePath(text: string): Path {
  return text.startsWith('/') ? text.slice(1).split('/').map(unescapeSegment) : parseDotted(text)
}

export function parseDotted(text: string): Path {
  return text === '' ? [] : text.split('.').map(unescapeSegment)
}

function unescapeSegment(segment: string): string {
  return segment.replace(/~([0-3])/g, (_escape, digit: string) => '~/.,'[Number(digit)]!)
}

/** The dotted spelling of a path, or its JSON Pointer where the dotted one would read as something else. */
export function spellPath(path: Path): string {
  const dotted = path.map(escapeSegment).join('.')
  return path[0] === '' ? spellPointer(path) : dotted
}

export function spellPointer(path: Path): string {
  return path.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

export function escapeSegment(key: string): string {
  return key.replaceAll('~', '~0').replaceAll('.', '~2').replaceAll(',', '~3').replace(/^\//, '~1')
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
  for (const [name, child] of Object.entries(value)) {
    const rest = findPath(child, test, name)
    if (rest) {
      return [name, ...rest]
    }
  }
  return undefined
}
