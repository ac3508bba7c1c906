const DAY_MS = 86_400_000
const DEFAULT_DAYS = 7

/** In days. The longest is all that the ledger keeps. */
export const PERIODS = [1, DEFAULT_DAYS, 30, 90]

export const periodName = (days: number): string => (days === 1 ? 'Today' : `${days} days`)

export const periodHash = (days: number): string => `#usage?days=${days}`

/** The period that a URL's hash names. Undefined if the hash belongs to another page. */
export function periodIn(hash: string): number | undefined {
  if (!/^#usage($|[/?])/.test(hash)) {
    return undefined
  }
  const asked = Number(new URLSearchParams(hash.split('?')[1]).get('days'))
  return PERIODS.includes(asked) ? asked : DEFAULT_DAYS
}

/** The last few dates in UTC, such as 2026-03-01, ending with today. */
export function lastDates(count: number): string[] {
  const first = Date.now() - (count - 1) * DAY_MS
  return Array.from({ length: count }, (_, index) =>
    new Date(first + index * DAY_MS).toISOString().slice(0, 'YYYY-MM-DD'.length),
  )
}

export function shortDate(date: string): string {
  return new Date(date).toLocaleDateString('en', {
    timeZone: 'UTC',
    month: 'short',
    day: 'numeric',
  })
}
