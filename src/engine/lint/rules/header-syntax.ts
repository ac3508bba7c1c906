import { type Edit, insert, remove } from '../../core/edit'
import { setOwn } from '../../core/value'
import { explainFault } from '../../toon/explain'
import { DELIMITER_NAMES, type Header, readFields } from '../../toon/header'
import { countCells, findUnquoted, OPEN_BRACKET, skipSpaces, trimmedEnd } from '../../toon/token'
import { type Rule, safe } from '../rule'
import { hasColon, PLACEHOLDER } from '../shapes'
import type { TolerantReader } from '../tolerant-reader'

/** The marker of TOON 1, leading zeros, the count or a placeholder, the keyed colon, the delimiter. */
const LOOSE_BRACKETS = new RegExp(
  String.raw`\[( {0,8}#?)(0*)(\d{1,30}|${PLACEHOLDER}|)( {0,8})(:?)([,|\t]?)\]`,
  'y',
)

export const headerSyntax: Rule = {
  code: 'header-syntax',
  summary:
    'A header has an old `#` marker, stray spaces, no colon, or fields split by another delimiter than it declares.',
  example: {
    broken: 'pets [#1]{id|name}\n  1|Rex',
    repaired: 'pets[1|]{id|name}:\n  1|Rex',
    fix: 'safe',
  },
  recover: (reader, tell) => ({
    document() {
      const { text, from, to, column } = reader.lines
      if (
        text[from] !== '[' ||
        hasColon(text, from, to) ||
        to - from === 2 ||
        !readLooseHeader(reader, from, from, to)
      ) {
        return undefined
      }
      reader.open(-2)
      reader.take()
      const value = reader.array(from, from, to, column)
      if (!reader.lines.done) {
        reader.report({ kind: 'trailing-content', start: reader.lines.from, end: reader.lines.to })
      }
      return value
    },
    field(object, from, to, column) {
      const { text } = reader
      const bracket = findUnquoted(text, from, to, OPEN_BRACKET)
      if (bracket === from || bracket === to || hasColon(text, from, to)) {
        return undefined
      }
      const isOpened = reader.lines.column > column || text[to - 1] === '}'
      if (!isOpened || !readLooseHeader(reader, from, bracket, to)) {
        return undefined
      }
      const key = reader.key(object, from, bracket)
      setOwn(object, key.name, reader.array(from, bracket, to, column, key))
      return true
    },
    array(from, bracket, to, column, key) {
      const loose = readLooseHeader(reader, from, bracket, to)
      if (!loose) {
        return undefined
      }
      const { header, causes, edits } = loose
      // Read again, this time telling of faults in its quoted names.
      const again = {
        ...header,
        end: header.fields ? reader.text.indexOf('{', header.countSpan.end) : 0,
      }
      const { fields } = header
      if (fields) {
        again.delimiter = fieldsDelimiter(reader.text, again, to)
      }
      if (fields) {
        readFields(reader.text, again, to, reader.report)
      }
      if (edits.length > 0) {
        tell({
          at: edits[0]!.start,
          message: `This header ${[...causes].join(', and ')}.`,
          fix: safe('Rewrites the header.', ...edits),
        })
      }
      return reader.body({ ...header, fields: again.fields }, from, to, column, key)
    },
    fault(fault) {
      if (fault.kind !== 'header' && fault.kind !== 'misplaced-header') {
        return undefined
      }
      tell({ at: fault.start, message: explainFault(fault, reader.text) })
      return true
    },
  }),
}

export function hasLooseBrackets(text: string, bracket: number): boolean {
  LOOSE_BRACKETS.lastIndex = bracket
  return LOOSE_BRACKETS.test(text)
}

/** The delimiter by which the field list at the header's end can be read. */
function fieldsDelimiter(text: string, header: Header, to: number): string {
  const reads = (delimiter: string): boolean =>
    readFields(text, { ...header, delimiter, width: 0 }, to, () => {}) === undefined
  return [header.delimiter, ',', '|', '\t'].find(reads) ?? header.delimiter
}

interface LooseHeader {
  header: Header
  causes: Set<string>
  edits: Edit[]
}

/** A header whose meaning is plain, with the edits that it needs. A missing count is left to its own rule. */
export function readLooseHeader(
  { text, lines }: TolerantReader,
  from: number,
  bracket: number,
  to: number,
): LooseHeader | undefined {
  LOOSE_BRACKETS.lastIndex = bracket
  const [whole, marker = '', padding = '', written = '', gap = '', keyed, declared = ''] =
    LOOSE_BRACKETS.exec(text) ?? []
  if (!whole) {
    return undefined
  }
  const causes = new Set<string>()
  const edits: Edit[] = []
  const mend = (cause: string, edit: Edit): void => {
    if (edit.start === edit.end && !edit.text) {
      return
    }
    causes.add(cause)
    edits.push(edit)
  }
  const skipGap = (start: number): number => {
    const end = skipSpaces(text, start, to)
    mend('has a stray space', remove(start, end))
    return end
  }
  const keyEnd = trimmedEnd(text, from, bracket)
  if (text[keyEnd - 1] === '\t' && keyEnd > from) {
    return undefined
  }
  skipGap(keyEnd)
  const [zeros, count] = written === '' && padding ? [padding.slice(1), '0'] : [padding, written]
  const countStart = bracket + 1 + marker.length + zeros.length
  const countSpan = { start: countStart, end: countStart + count.length }
  const lead = marker.includes('#')
    ? 'has the "#" marker of an early TOON'
    : zeros
      ? 'has a leading zero'
      : 'has a stray space'
  mend(lead, remove(bracket + 1, countStart))
  mend('has a stray space', remove(countSpan.end, countSpan.end + gap.length))

  const close = bracket + whole.length - 1
  const afterBrackets = skipSpaces(text, close + 1, to)
  const base = {
    start: bracket,
    end: close + 1,
    count: /^\d/.test(count) ? Number(count) : Number.NaN,
    countSpan,
    keyed: keyed === ':',
    width: 0,
  }
  let header: Header = { ...base, delimiter: declared || ',', fields: undefined }
  if (text[afterBrackets] === '{' && afterBrackets < to) {
    skipGap(close + 1)
    header = { ...header, end: afterBrackets }
    header.delimiter = fieldsDelimiter(text, header, to)
    if (readFields(text, header, to, () => {}) !== undefined) {
      return undefined
    }
  }
  if (header.keyed && !header.fields) {
    return undefined
  }
  // Where the brackets and the fields disagree, the first row decides.
  const isRowDeclared =
    header.width > 1 &&
    declared &&
    countCells(text, lines.from, lines.to, declared) === header.width
  if (isRowDeclared && header.delimiter !== declared) {
    const used = header.delimiter.charCodeAt(0)
    const next = (at: number): number => findUnquoted(text, at, to, used)
    for (let at = next(afterBrackets); at < header.end; at = next(at + 1)) {
      mend(`does not split its fields by the ${DELIMITER_NAMES[declared]}, as its rows do`, {
        start: at,
        end: at + 1,
        text: declared,
      })
    }
    header.delimiter = declared
  }
  const symbol = header.delimiter === ',' ? '' : header.delimiter
  if (symbol !== declared) {
    const cause =
      declared === ',' && !symbol
        ? 'declares the comma, which goes unsaid'
        : `does not declare the ${DELIMITER_NAMES[header.delimiter]} that its fields use`
    mend(cause, { start: close - declared.length, end: close, text: symbol })
  }
  header.end = skipGap(header.end)
  if (header.end === to) {
    mend('has no colon', insert(to, ':'))
  } else if (text[header.end++] !== ':') {
    return undefined
  }
  return header.fields && header.end < to ? undefined : { header, causes, edits }
}
