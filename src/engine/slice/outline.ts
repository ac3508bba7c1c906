import { isNumeric } from '../core/number'
import { escapeSegment } from '../core/path'
import { isContainer, isObject, type Value, type ValueObject } from '../core/value'
import { isKeyedTable } from './rows'

const MAX_OUTLINE_PATHS = 40
const MAX_FIELDS_LENGTH = 1200
const MAX_PATH_LENGTH = 300

export interface Outline {
  /** Shallow before deep, and costly before cheap, so that any start of it is the most useful. */
  paths: ValueObject[]
  isWhole: boolean
}

/** The containers of a value, with all rows of an array merged. Each path is as `fields=` spells it. */
export function outlineOf(value: Value, countTokens: (value: Value) => number): Outline {
  const paths: ValueObject[] = []
  let level: [path: string, values: Value[]][] = [['', [value]]]
  while (level.length > 0 && paths.length < MAX_OUTLINE_PATHS) {
    const costed = level
      .slice(0, 1000)
      .map(([path, values]) => ({
        path,
        values,
        tokens: countTokens(values.length === 1 ? values[0]! : values),
      }))
      .sort((a, b) => b.tokens - a.tokens)
    const shown = costed.slice(0, MAX_OUTLINE_PATHS - paths.length)
    const next: typeof level = []
    for (const { path, values, tokens } of shown) {
      const { rows, columns } = survey(values)
      paths.push({
        path: path.slice(0, MAX_PATH_LENGTH).toWellFormed(),
        type: [...new Set(values.map(typeOf))].join('|'),
        rows,
        fields: listed([...columns.keys()]),
        tokens,
      })
      for (const [name, cells] of columns) {
        if (cells.some(isContainer)) {
          next.push([path ? `${path}.${name}` : name, cells])
        }
      }
    }
    if (shown.length < level.length) {
      return { paths, isWhole: false }
    }
    level = next
  }
  return { paths, isWhole: level.length === 0 }
}

/** The outline as data, with no more than `count` paths. */
export function outlineValue({ paths, isWhole }: Outline, count = paths.length): Value {
  if (isWhole && count >= paths.length) {
    return { outline: paths }
  }
  return {
    outline: paths.slice(0, count),
    note: `Only the first ${count} paths are listed. Add path= to see inside one.`,
  }
}

function survey(values: Value[]): { rows: number | null; columns: Map<string, Value[]> } {
  const columns = new Map<string, Value[]>()
  let rows: number | null = null
  const add = (value: Value, isRow: boolean): void => {
    const members = Array.isArray(value)
      ? value
      : !isRow && values.length === 1 && isKeyedTable(value)
        ? Object.values(value)
        : undefined
    if (members) {
      if (!isRow) {
        rows = (rows ?? 0) + members.length
      }
      for (const member of members) {
        add(member, true)
      }
    } else if (isObject(value)) {
      for (const key in value) {
        const cells = columns.get(key)
        if (cells) {
          cells.push(value[key]!)
        } else {
          columns.set(key, [value[key]!])
        }
      }
    }
  }
  for (const value of values) {
    add(value, false)
  }
  return {
    rows,
    columns: new Map(Array.from(columns, ([key, cells]) => [escapeSegment(key), cells])),
  }
}

function typeOf(value: Value): string {
  if (value === null) {
    return 'null'
  }
  return Array.isArray(value) ? 'array' : isNumeric(value) ? 'number' : typeof value
}

function listed(names: string[]): string {
  let length = 0
  const shown = names.filter((name) => {
    length += name.length + 1
    return length <= MAX_FIELDS_LENGTH
  })
  return (
    shown.join(',') +
    (shown.length < names.length ? ` (and ${names.length - shown.length} more)` : '')
  )
}
