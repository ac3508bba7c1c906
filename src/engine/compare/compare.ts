import { type Path, spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { isContainer, isObject, mapMembers, type Value } from '../core/value'
import { FORMAT_NAMES, type FormatName } from '../formats/formats'
import { writeJson } from '../formats/json'
import { cheapestDraft, type Draft } from '../pipeline/draft'
import { type ViewOptions, viewOf } from '../pipeline/options'
import { offersNamed } from '../pipeline/view'
import { locate } from '../slice/locate'
import { columnar } from './columnar'
import { chooseEdit, reviewChars } from './review'

export type Compared = {
  format: string
  tokens: number | null
  /** Its tokens over TOON's. */
  ratio: number | null
  rows_in_budget: number | null
  review_chars: number | null
  /** Why it cannot hold the value, or what it loses. */
  note: string | null
}

export type Comparison = {
  cheapest: string | null
  rows: { path: string; total: number } | null
  edit: { path: string; to: Value } | null
  formats: Compared[]
}

interface Candidate {
  name: string
  format: FormatName | 'auto'
  pack?: 'tables' | 'max'
  reshape?: (value: Value) => Value
}

const CANDIDATES: Candidate[] = [
  ...FORMAT_NAMES.map((format) => ({ name: format, format })),
  { name: 'json-columnar', format: 'json', reshape: columnar },
  { name: 'pack-tables', format: 'auto', pack: 'tables' },
  { name: 'pack-max', format: 'auto', pack: 'max' },
]

export function compare(
  value: Value,
  options: ViewOptions & { edit?: string; to?: string },
): Comparison {
  const rows = mainRows(value, [])
  const edit = chooseEdit(
    value,
    rows ? [...rows.path, String(rows.all.length >> 1)] : [],
    options.edit,
    options.to,
  )
  const edited = edit && withValueAt(value, edit.path, edit.to)

  const formats = CANDIDATES.map(({ name, format, pack, reshape = (same) => same }): Compared => {
    const view = viewOf({ ...options, pack }, [offersNamed(format)])
    const write = (data: Value): Draft | Problem => {
      try {
        return cheapestDraft(reshape(data), view)
      } catch (error) {
        if (error instanceof Problem) {
          return error
        }
        throw error
      }
    }
    const draft = write(value)
    const compared: Compared = {
      format: name,
      tokens: null,
      ratio: null,
      rows_in_budget: null,
      review_chars: null,
      note: null,
    }
    if (draft instanceof Problem) {
      return { ...compared, note: draft.message }
    }
    const after = edited === undefined ? undefined : write(edited)
    if (after && !(after instanceof Problem)) {
      compared.review_chars = reviewChars(draft.text, after.text)
    }
    const { max_tokens } = options
    if (rows && max_tokens !== undefined) {
      const fits = (count: number): boolean => {
        const part = write(withValueAt(value, rows.path, rows.all.slice(0, count)))
        return !(part instanceof Problem) && part.tokens() <= max_tokens
      }
      const total = rows.all.length
      compared.rows_in_budget =
        draft.tokens() <= max_tokens
          ? total
          : mostThatFit(fits, Math.floor((total * max_tokens) / draft.tokens()), total)
    }
    const notes = pack
      ? [
          draft.isPacked
            ? `as ${draft.format}`
            : `packing does not pay, so this is plain ${draft.format}`,
        ]
      : draft.notes
    return { ...compared, tokens: draft.tokens(), note: notes.join('; ') || null }
  })

  const toonTokens = formats.find(({ format }) => format === 'toon')?.tokens
  for (const compared of formats) {
    if (toonTokens && compared.tokens !== null) {
      compared.ratio = Math.round((1000 * compared.tokens) / toonTokens) / 1000
    }
  }
  const [cheapest] = formats
    .filter(({ tokens }) => tokens !== null)
    .sort((a, b) => a.tokens! - b.tokens!)
  return {
    cheapest: cheapest?.format ?? null,
    rows: rows ? { path: spellPath(rows.path), total: rows.all.length } : null,
    edit: edit ? { path: spellPath(edit.path), to: edit.to } : null,
    formats,
  }
}

/** The largest array that is inside no other. */
function mainRows(
  value: Value,
  path: Path,
): { path: Path; all: Value[]; length: number } | undefined {
  if (Array.isArray(value)) {
    return value.length > 0 ? { path, all: value, length: writeJson(value).length } : undefined
  }
  const found = isObject(value)
    ? Object.entries(value).flatMap(
        ([key, member]) => (isContainer(member) && mainRows(member, [...path, key])) || [],
      )
    : []
  return found.sort((a, b) => b.length - a.length)[0]
}

function withValueAt(value: Value, [first, ...rest]: Path, replacement: Value): Value {
  if (first === undefined || !isContainer(value)) {
    return replacement
  }
  const changed = withValueAt(locate(value, [first]).value, rest, replacement)
  return Array.isArray(value)
    ? value.with(Number(first), changed)
    : mapMembers(value, (member, key) => (key === first ? changed : member))
}

/** Searches outwards from a guess, since each try writes the data again. `tooMany` is known not to fit. */
function mostThatFit(fits: (count: number) => boolean, guess: number, tooMany: number): number {
  let [low, high] = [0, tooMany]
  for (let [count, step] = [guess, 1 + (guess >> 6)]; high - low > 1; step *= 2) {
    if (count <= low || count >= high) {
      count = (low + high) >> 1
    }
    if (fits(count)) {
      ;[low, count] = [count, count + step]
    } else {
      ;[high, count] = [count, count - step]
    }
  }
  return low
}
