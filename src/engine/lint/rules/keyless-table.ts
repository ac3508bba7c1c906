import { type Edit, remove } from '../../core/edit'
import { limits } from '../../core/limits'
import type { Value } from '../../core/value'
import { memberCount } from '../../core/value'
import { type Header, readHeader } from '../../toon/header'
import { escapeText } from '../../toon/output'
import { findUnquoted, skipSpaces, trimmedEnd } from '../../toon/token'
import { assumed, type LintRule, withReindent } from '../rule'
import { fitsRow } from '../shapes'
import type { TolerantReader } from '../tolerant-reader'

const BARE_KEY = /^[A-Za-z_][\w.]*$/

interface OpenTable {
  header: Header
  /** What goes before each cell of a row to make it a field of an item. */
  labels: string[]
  /** Absent once a row is found that cannot be rewritten. */
  edits: Edit[] | undefined
}

export const keylessTable: LintRule = {
  code: 'keyless-table',
  summary: 'A list item is a table, which TOON allows only under a key or as the whole document.',
  example: {
    broken: 'grid[1]:\n  - [1]{x,y}:\n    1,2',
    repaired: 'grid[1]:\n  - [1]:\n    - x: 1\n      y: 2',
    fix: 'assumed',
  },
  recover(reader, addFinding) {
    const { text } = reader
    let table: OpenTable | undefined
    // Every row repeats the names, so a small document could otherwise grow without bound.
    let addedLength = 0

    return {
      array(from, _bracket, to, column, key): Value | undefined {
        const isItem = !key && reader.frame?.form === 'list'
        const header = isItem ? readFlatHeader(text, from, to) : undefined
        if (!header) {
          return undefined
        }
        reader.enter('table', from, key, header)
        const fieldList = remove(text.indexOf('{', from), header.end - ':'.length)
        table = { header, labels: labelsOf(reader, header), edits: [fieldList] }
        const rows = reader.members(header, column)
        reader.checkCount(header, memberCount(rows))
        const edits = reader.frame?.isCountUnreliable ? undefined : table.edits
        reader.leave()
        const fix = assumed('Assumes that it is a list of objects, and writes each row as an item.')
        addFinding({
          at: from,
          message: 'A table cannot be a list item. Give it a key, or write its rows as items.',
          fix: edits && withReindent({ ...fix, edits }),
        })
        return rows
      },
      member(header, _members, from, to) {
        if (header !== table?.header || !table.edits) {
          return undefined
        }
        if (!fitsRow(text, from, to, header) || addedLength > limits.outputBytes) {
          table.edits = undefined
          return undefined
        }
        for (const edit of rowEdits(text, from, to, table)) {
          table.edits.push(edit)
          addedLength += edit.text.length
        }
        return undefined
      },
    }
  },
}

/** A table header with no other fault, no field groups and no name twice. */
function readFlatHeader(text: string, from: number, to: number): Header | undefined {
  let hasFault = false
  const header = readHeader(text, from, from, to, () => {
    hasFault = true
  })
  if (typeof header === 'string' || hasFault || header.keyed || !header.fields) {
    return undefined
  }
  const names = new Set(header.fields.map(({ name }) => name))
  const isFlat = header.fields.every(({ group }) => !group)
  return isFlat && names.size === header.width ? header : undefined
}

function labelsOf({ lineEnd, properIndent }: TolerantReader, { fields = [] }: Header): string[] {
  return fields.map(({ name }, index) => {
    const lead = index === 0 ? '- ' : `${lineEnd}${properIndent}  `
    return `${lead}${BARE_KEY.test(name) ? name : `"${escapeText(name)}"`}: `
  })
}

/** Only the gaps between cells are edited, so other rules can still mend the cells. */
function rowEdits(text: string, from: number, to: number, { header, labels }: OpenTable): Edit[] {
  const edits: Edit[] = []
  let gapStart = from
  let at = from
  for (const label of labels) {
    const start = skipSpaces(text, at, to)
    const delimiter = findUnquoted(text, start, to, header.delimiter.charCodeAt(0))
    const end = trimmedEnd(text, start, delimiter)
    // A key with nothing after it would be an empty object.
    edits.push({ start: gapStart, end: start, text: start === end ? `${label}""` : label })
    gapStart = end
    at = delimiter + 1
  }
  return edits
}
