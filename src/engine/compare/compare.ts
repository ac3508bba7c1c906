import { type Path, spellPath } from '../core/path'
import { Problem } from '../core/problem'
import { isContainer, mapMembers, type Value } from '../core/value'
import { FORMAT_NAMES, type FormatName } from '../formats/formats'
import { cheapestDraft, type Draft } from '../pipeline/draft'
import { Minified } from '../pipeline/minified'
import { type ViewOptions, viewOf } from '../pipeline/options'
import { offersNamed } from '../pipeline/view'
import { locate } from '../slice/locate'
import { SimilarTexts } from '../tokens/similar-texts'
import { chooseTokenizer } from '../tokens/tokenizer'
import { columnar } from './columnar'
import { chooseEdit, reviewChars, type SampleEdit } from './review'
import { findMainRows, type MainRows, mostThatFit, runningTokens } from './rows'

/** Ratios are given to three decimal places. */
const RATIO_SCALE = 1000

/** What a value costs in one format. A figure is null where it does not apply. */
export type Measurement = {
  format: string
  tokens: number | null
  /** Its tokens over TOON's. */
  ratio: number | null
  rows_in_budget: number | null
  review_chars: number | null
  /** Why it cannot hold the value, or what it loses. */
  note: string | null
}

/** Every format's figures, and the rows and the edit that they were measured on. */
export type Comparison = {
  cheapest: string | null
  rows: { path: string; total: number } | null
  edit: { path: string; to: Value } | null
  formats: Measurement[]
}

/** One way to write the value: a format, perhaps after packing or reshaping. */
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

type CompareOptions = ViewOptions & { edit?: string; to?: string }

/** What every candidate is measured on. */
interface Sample {
  value: Value
  edit: SampleEdit | undefined
  rows: MainRows | undefined
  /** The rows' `runningTokens`, if there is a budget to fit them in. */
  rowTokens: number[]
  minified: Minified
}

/** Writes a value in one candidate's form, or gives the reason why that cannot hold it. */
type DraftWriter = (value: Value, budget?: number) => Draft | Problem

/** The sample in one candidate's form, and the means to write variants of it. */
interface Written {
  draft: Draft
  write: DraftWriter
}

/** Measures a value in every format: its tokens, the rows that fit a budget, and an edit's diff. */
export function compare(value: Value, options: CompareOptions): Comparison {
  const rows = findMainRows(value)
  const middleRow = rows ? [...rows.path, String(Math.floor(rows.items.length / 2))] : []
  const edit = chooseEdit(value, middleRow, options.edit, options.to)
  const hasBudget = options.max_tokens !== undefined
  const rowTokens =
    rows && hasBudget ? runningTokens(rows.items, chooseTokenizer(options).name) : []
  const sample = { value, edit, rows, rowTokens, minified: new Minified(value) }
  const formats = CANDIDATES.map((candidate) => measure(candidate, sample, options))
  return {
    cheapest: cheapestName(formats),
    rows: rows ? { path: spellPath(rows.path), total: rows.items.length } : null,
    edit: edit ? { path: spellPath(edit.path), to: edit.to } : null,
    formats: withRatios(formats),
  }
}

function measure(candidate: Candidate, sample: Sample, options: CompareOptions): Measurement {
  const blank: Measurement = {
    format: candidate.name,
    tokens: null,
    ratio: null,
    rows_in_budget: null,
    review_chars: null,
    note: null,
  }
  const write = writerFor(candidate, sample.minified, options)
  const draft = write(sample.value)
  if (draft instanceof Problem) {
    return { ...blank, note: draft.message }
  }
  const written = { draft, write }
  return {
    ...blank,
    tokens: draft.tokens(),
    rows_in_budget: rowsInBudget(sample, written, options),
    review_chars: editSize(sample, written),
    note: noteOn(draft, candidate),
  }
}

function writerFor(
  { format, pack, reshape }: Candidate,
  minified: Minified,
  options: CompareOptions,
): DraftWriter {
  const asked = viewOf({ ...options, pack }, [offersNamed(format)])
  const view = { ...asked, minified, similarTexts: new SimilarTexts(asked.tokenizer.name) }
  return (value, budget) => {
    try {
      return cheapestDraft(reshape ? reshape(value) : value, view, budget)
    } catch (error) {
      if (error instanceof Problem) {
        return error
      }
      throw error
    }
  }
}

function rowsInBudget(
  { value, rows, rowTokens }: Sample,
  { draft, write }: Written,
  options: CompareOptions,
): number | null {
  const budget = options.max_tokens
  if (!rows || budget === undefined) {
    return null
  }
  const all = { count: rows.items.length, tokens: draft.tokens() }
  if (all.tokens <= budget) {
    return all.count
  }
  const tokensOf = (count: number): number => {
    const part = write(withValueAt(value, rows.path, rows.items.slice(0, count)), budget)
    return part instanceof Problem ? Number.POSITIVE_INFINITY : part.tokens()
  }
  return mostThatFit(tokensOf, budget, all, rowTokens)
}

function editSize({ value, edit }: Sample, { draft, write }: Written): number | null {
  const after = edit && write(withValueAt(value, edit.path, edit.to))
  return !after || after instanceof Problem ? null : reviewChars(draft.text, after.text)
}

function noteOn(draft: Draft, candidate: Candidate): string | null {
  if (!candidate.pack) {
    return draft.notes.join('; ') || null
  }
  if (draft.isPacked) {
    return `as ${draft.format}`
  }
  return `packing does not pay, so this is plain ${draft.format}`
}

function withRatios(formats: Measurement[]): Measurement[] {
  const toonTokens = formats.find(({ format }) => format === 'toon')?.tokens
  return formats.map((measurement) => {
    if (!toonTokens || measurement.tokens === null) {
      return measurement
    }
    const ratio = Math.round((RATIO_SCALE * measurement.tokens) / toonTokens) / RATIO_SCALE
    return { ...measurement, ratio }
  })
}

/** The first wins a tie. */
function cheapestName(formats: Measurement[]): string | null {
  let cheapest: string | null = null
  let fewestTokens = Number.POSITIVE_INFINITY
  for (const { format, tokens } of formats) {
    if (tokens !== null && tokens < fewestTokens) {
      cheapest = format
      fewestTokens = tokens
    }
  }
  return cheapest
}

/** A copy of the value in which the member at the path is replaced. */
function withValueAt(value: Value, path: Path, replacement: Value): Value {
  const [first, ...rest] = path
  if (first === undefined || !isContainer(value)) {
    return replacement
  }
  const changed = withValueAt(locate(value, [first]).value, rest, replacement)
  if (Array.isArray(value)) {
    return value.with(Number(first), changed)
  }
  return mapMembers(value, (member, key) => (key === first ? changed : member))
}
