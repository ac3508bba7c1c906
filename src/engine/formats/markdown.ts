import { replaceEvery } from '../core/replace'
import type { Primitive, Value } from '../core/value'
import type { Notes } from './format'
import { gridOf, type TableSettings } from './table'

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' }
/** An underscore inside a word marks nothing, and names are full of them. */
const MARKUP = /[\\|`*[\]~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu
const MAY_NEED_ESCAPES = /[\\|`*[\]~_<>&\r\n]/

/** Writes rows as a Markdown table, escaped so that every cell stays text. */
export function writeMarkdown(value: Value, settings: TableSettings, notes: Notes): string {
  const [header, ...rows] = gridOf(value, 'A Markdown table', settings, notes).map((row) =>
    row.map(escapeCell),
  )
  if (!header) {
    return ''
  }
  return [header, header.map(() => '---'), ...rows]
    .map((row) => ['| ', row.join(' | '), ' |\n'].join(''))
    .join('')
}

function escapeCell(cell: Primitive): string {
  const text = String(cell ?? '')
  if (!MAY_NEED_ESCAPES.test(text)) {
    return text
  }
  const escaped = replaceEvery(text, MARKUP, (sign) => `\\${sign}`)
  return replaceEvery(escaped, /[<>&]|\r\n?|\n/g, (sign) => ENTITIES[sign] ?? '<br>')
}
