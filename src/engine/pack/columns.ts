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

export function spellColumns(columns: Column[]): string {
  return columns.map(spellColumn).join(',')
}

export function spellColumn({ name, inner, isList }: Column): string {
  const spelt = /^[^,{}[\]"]+$/.test(name) ? name : JSON.stringify(name)
  if (!inner) {
    return spelt
  }
  return isList ? `${spelt}[{${spellColumns(inner)}}]` : `${spelt}{${spellColumns(inner)}}`
}

export function parseColumns(text: string): Column[] {
  let at = 0
  const unreadable = (): Error => malformed(`a column list has a fault at character ${at + 1}`)
  const eat = (sign: string): boolean => {
    const isThere = text.startsWith(sign, at)
    if (isThere) {
      at += sign.length
    }
    return isThere
  }
  const name = (): string => {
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
  const list = (close: string, depth: number): Column[] => {
    if (depth > MAX_DEPTH) {
      throw tooDeep()
    }
    const columns: Column[] = []
    while (close ? !eat(close) : at < text.length) {
      if (columns.length > 0 && !eat(',')) {
        throw unreadable()
      }
      const column: Column = { name: name(), isList: eat('[{') }
      if (column.isList || eat('{')) {
        column.inner = list(column.isList ? '}]' : '}', depth + 1)
      }
      columns.push(column)
    }
    return columns
  }
  return list('', 0)
}
