import { escapeSegment, type Path } from '../core/path'
import { isObject, type Value, type ValueObject } from '../core/value'

/** Spreads the nested fields that were asked for by name over columns such as `user.login`. */
export class DottedColumns {
  /** The columns asked for, in order. */
  private readonly asked: { name: string; isNested: boolean }[] = []
  /** The dotted names of the objects that those columns lie in. */
  private readonly branches = new Set<string>()

  /** `fields` are paths from a row. */
  constructor(fields: Path[]) {
    const whole = new Set(fields.map(dottedName))
    for (const path of fields) {
      const ancestors = ancestorNames(path)
      if (ancestors.some((name) => whole.has(name))) {
        continue
      }
      const isNested = ancestors.length > 0
      this.asked.push({ name: isNested ? dottedName(path) : (path[0] ?? ''), isNested })
      for (const name of ancestors) {
        this.branches.add(name)
      }
    }
  }

  /** A column that both a nested field and a key with a dot in it would take. */
  get clash(): string | undefined {
    const flat = new Set(this.asked.filter(({ isNested }) => !isNested).map(({ name }) => name))
    return this.asked.find(({ name, isNested }) => isNested && flat.has(name))?.name
  }

  /** Visits a row's cells, each with its column. A null in place of an object has none. */
  visitCells(row: ValueObject, visit: (column: string, cell: Value) => void, prefix = ''): void {
    for (const key in row) {
      const cell = row[key] as Value
      const name = this.branches.size === 0 ? key : prefix + escapeSegment(key)
      if (this.branches.has(name) && (cell === null || isObject(cell))) {
        this.visitCells(cell ?? {}, visit, `${name}.`)
      } else {
        visit(prefix ? name : key, cell)
      }
    }
  }

  /** The header, given the columns that have cells. A nested field has its column even without. */
  header(filled: Set<string>): string[] {
    if (this.branches.size === 0) {
      return [...filled]
    }
    const asked = this.asked.filter(({ name, isNested }) => isNested || filled.has(name))
    return [...new Set([...asked.map(({ name }) => name), ...filled])]
  }
}

function ancestorNames(path: Path): string[] {
  const names: string[] = []
  let prefix = ''
  for (const key of path.slice(0, -1)) {
    const name = prefix + escapeSegment(key)
    names.push(name)
    prefix = `${name}.`
  }
  return names
}

function dottedName(path: Path): string {
  return path.map(escapeSegment).join('.')
}
