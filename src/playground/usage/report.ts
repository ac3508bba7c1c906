import { type Answer, call } from '../api'
import { lastDates } from './period'

export type Mode = 'live' | 'shadow'

/** A row of `GET /v1/usage`. Each is of one mode, so no figure mixes live and shadow. */
export interface Row {
  mode: Mode
  day?: string
  route?: string
  upstream?: string | null
  model?: string | null
  tool?: string | null
  reason?: string | null
  requests: number | null
  results: number
  tokens_before: number
  tokens_after: number
  saved: number
  saved_first: number
  definition_tokens: number | null
  input_tokens: number | null
  cached_tokens: number | null
  live_share: number | null
  shadow_share: number | null
}

export interface Report {
  /** Every date of the period, with or without traffic. */
  dates: string[]
  byMode: Row[]
  byDay: Row[]
  byToolAndReason: Row[]
  bySource: Row[]
}

export interface Failure {
  error: string
  code?: string
}

const SPLITS = ['mode', 'mode,day', 'mode,tool,reason', 'mode,route,upstream,model']

/** The report on the last few days. If any part of it fails, the whole does. */
export async function readReport(days: number): Promise<Report | Failure> {
  const period = lastDates(days)
  const [since = ''] = period
  const answers = await Promise.all(SPLITS.map((by) => call('/v1/usage', { since, by })))
  const tables: Row[][] = []
  for (const answer of answers) {
    const rows = rowsOf(answer)
    if (!rows) {
      return { error: answer.error ?? 'The response is not a usage report.', code: answer.code }
    }
    tables.push(rows)
  }
  const [byMode = [], byDay = [], byToolAndReason = [], bySource = []] = tables
  // The server's clock may have reached a day that the browser's has not.
  const dates = [...new Set([...period, ...byDay.flatMap(({ day }) => day ?? [])])].sort()
  return { dates, byMode, byDay, byToolAndReason, bySource }
}

function rowsOf({ ok, isJson, text }: Answer): Row[] | undefined {
  const rows = ok && isJson ? JSON.parse(text)?.rows : undefined
  return Array.isArray(rows) ? rows : undefined
}

/** What really went on: shadow mode sends a result as it came. */
export const tokensSent = (row: Row): number =>
  row.mode === 'shadow' ? row.tokens_before : row.tokens_after

export const sumOf = (rows: Row[], figure: (row: Row) => number): number =>
  rows.reduce((sum, row) => sum + figure(row), 0)
