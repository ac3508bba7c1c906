// The date functions of the C library that jq's module leaves to its host. Local time is UTC.

import { Problem } from '../core/problem'
import { parseTime, type TimeFields } from './parse-time'

const MS_PER_SECOND = 1000
const MS_PER_DAY = 86_400_000
const TM_FIRST_YEAR = 1900
/** The members of a `struct tm` that come before its time zone. */
const TM_MEMBERS = 8
const TM_IS_SUMMER_OFFSET = 32
const TM_ZONE_OFFSET = 40
const UTC_NAME = new TextEncoder().encode('UTC\0')
/** Parsing is done outside the meter, so each byte of it is charged as this many steps. */
const STEPS_PER_PARSED_BYTE = 50

/** What the calendar needs of a running jq. */
interface Machine {
  buffer(): ArrayBuffer
  spend(steps: number): void
}

export function calendarCalls({ buffer, spend }: Machine): WebAssembly.ModuleImports {
  let zoneName = 0
  const tmAt = (pointer: number) => new Int32Array(buffer(), pointer, TM_MEMBERS)

  const stringAt = (pointer: number): string => {
    const rest = new Uint8Array(buffer(), pointer)
    const length = rest.indexOf(0)
    spend(length * STEPS_PER_PARSED_BYTE)
    return new TextDecoder().decode(rest.subarray(0, length))
  }

  const breakDown = (seconds: bigint, tm: number): void => {
    tmAt(tm).set(membersOf(new Date(Number(seconds) * MS_PER_SECOND)))
  }

  const secondsOf = (tm: number): bigint => {
    const [second = 0, minute = 0, hour = 0, day = 0, month = 0, years = 0] = tmAt(tm)
    const date = dateOf({ year: years + TM_FIRST_YEAR, month, day, hour, minute, second })
    tmAt(tm).set(membersOf(date))
    // Without these, `strftime` prints nothing for %z and %Z.
    const zone = new DataView(buffer(), tm)
    zone.setInt32(TM_IS_SUMMER_OFFSET, 0, true)
    zone.setUint32(TM_ZONE_OFFSET, zoneName, true)
    return BigInt(date.getTime() / MS_PER_SECOND)
  }

  return {
    gmtime_js: breakDown,
    localtime_js: breakDown,
    timegm_js: secondsOf,
    mktime_js: secondsOf,
    // The offset and the daylight flag are zero already.
    tzset_js: (_offset: number, _daylight: number, name: number, summerName: number) => {
      zoneName = name
      new Uint8Array(buffer()).set(UTC_NAME, name)
      new Uint8Array(buffer()).set(UTC_NAME, summerName)
    },
    strptime: (text: number, format: number, tm: number) => {
      const given = stringAt(text)
      const parsed = parseTime(given, stringAt(format))
      if (!parsed) {
        return 0
      }
      const { year, month, day, hour, minute, second } = parsed.fields
      const weekdayAndDayOfYear = membersOf(dateOf({ ...parsed.fields, second: 0 })).slice(-2)
      tmAt(tm).set([second, minute, hour, day, month, year - TM_FIRST_YEAR, ...weekdayAndDayOfYear])
      return text + new TextEncoder().encode(given.slice(0, parsed.length)).length
    },
  }
}

function dateOf({ year, month, day, hour, minute, second }: TimeFields): Date {
  // `Date.UTC` would read the years 0 to 99 as 1900 to 1999.
  const date = new Date(0)
  date.setUTCFullYear(year, month, day)
  date.setUTCHours(hour, minute, second)
  return date
}

/** A date as the members of a `struct tm`, in their order. */
function membersOf(date: Date): number[] {
  if (Number.isNaN(date.getTime())) {
    throw new Problem('jq-failed', 'A date is out of range. jq counts time in seconds since 1970.')
  }
  const newYear = new Date(date)
  newYear.setUTCMonth(0, 1)
  return [
    date.getUTCSeconds(),
    date.getUTCMinutes(),
    date.getUTCHours(),
    date.getUTCDate(),
    date.getUTCMonth(),
    date.getUTCFullYear() - TM_FIRST_YEAR,
    date.getUTCDay(),
    (date.getTime() - newYear.getTime()) / MS_PER_DAY,
  ]
}
