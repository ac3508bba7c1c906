import { withoutBom } from '../core/text'
import { readChecked } from '../lint/checked'
import { writeToon } from '../toon/write'
import type { Format } from './format'
import { readJson, writeJson } from './json'
import { readJsonLines, writeJsonLines } from './jsonl'

const json: Format = {
  mediaTypes: ['application/json'],
  nests: true,
  packsAs: 'json',
  read: (text) => readJson(withoutBom(text)),
  write: (value) => writeJson(value),
}

/** Every format, in the order of preference among those that a wildcard accepts. */
export const FORMATS = {
  toon: {
    mediaTypes: ['application/toon', 'text/toon'],
    nests: true,
    packsAs: 'toon',
    read: readChecked,
    write: writeToon,
  },
  json,
  'json-pretty': { ...json, write: (value) => writeJson(value, 2) },
  jsonl: {
    mediaTypes: ['application/x-ndjson', 'application/jsonl'],
    read: (text) => readJsonLines(withoutBom(text)),
    write: writeJsonLines,
  },
} satisfies Record<string, Format>

export type FormatName = keyof typeof FORMATS

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[]
export const INPUT_FORMAT_NAMES = FORMAT_NAMES.filter((name) => formatNamed(name).read)

export function formatNamed(name: FormatName): Format {
  return FORMATS[name]
}

/** The format that a Content-Type labels. `text/plain` is no label: it is what many clients send for anything. */
export function formatLabelled(contentType: string | null | undefined): FormatName | undefined {
  const type = contentType?.split(';')[0]?.trim().toLowerCase()
  if (!type || type === 'text/plain') return undefined
  if (type.endsWith('+json')) return 'json'
  return INPUT_FORMAT_NAMES.find((name) => formatNamed(name).mediaTypes.includes(type))
}
