import { MAX_DEPTH } from '../core/limits'
import { tooDeep } from '../core/problem'
import { malformed } from './notation'

/** One entry of `_cols`: `id`, `owner{id,name}` or `labels[{id,name}]`. */
export interface Column {
  name: string
  inner?: Column[]
  /** Its cells are lists of `inner` rows, not single ones. */
  isList?: boolean
}

const NAME = /"(?:[^"\\]|\\.)*"|[^,{}[\]"]+/y

/** Writes a `_cols` list, such as `id,owner{id,name}`. */
export function spellColumns(columns: Column[]): string {
  return columns.map(spellColumn).join(',')
}

/** Writes one column. A name that holds the list's own punctuation is quoted as JSON. */
export function spellColumn({ name, inner, isList }: Column): string {
  const spelt = /^[^,{}[\]"]+$/.test(name) ? name : JSON.stringify(name)
  if (!inner) {
    return spelt
  }
  return isList ? `${spelt}[{${spellColumns(inner)}}]` : `${spelt}{${spellColumns(inner)}}`
}

/** Reads a `_cols` list. */
export function parseColumns(text: string): Column[] {
  let at = 0
  const unreadable = (): Error => malformed(`a column list has a fault at character ${at + 1}`)
  const accept = (sign: string): boolean => {
    const isThere = text.startsWith(sign, at)
    if (isThere) {
      at += sign.length
    }
    return isThere
  }
  const readName = (): string => {
    NAME.lastIndex = at
    const spelt = NAME.exec(text)?.[0]
    if (!spelt) {
      throw unreadable()
    }
    at += spelt.length
    try {
      return spelt.startsWith('"') ? JSON.parse(spelt) : spelt
    } catch {
      throw unreadable()
    }
  }
  const readList = (close: string, depth: number): Column[] => {
    if (depth > MAX_DEPTH) {
      throw tooDeep()
    }
    const columns: Column[] = []
    while (close ? !accept(close) : at < text.length) {
      if (columns.length > 0 && !accept(',')) {
        throw unreadable()
      }
      const column: Column = { name: readName(), isList: accept('[{') }
      if (column.isList || accept('{')) {
        column.inner = readList(column.isList ? '}]' : '}', depth + 1)
      }
      columns.push(column)
    }
    return columns
  }
  return readList('', 0)
}
