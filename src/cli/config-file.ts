import { Problem } from '../engine/core/problem'
import { isObject } from '../engine/core/value'
import { decodeText } from '../engine/formats/encoding'
import type { FormatName } from '../engine/formats/formats'
import { writeJson } from '../engine/formats/json'
import { readSource } from '../engine/pipeline/source'
import { UsageError } from './failure'
import { formatOfFile, readBytes } from './input'

const CONFIG_FORMATS: FormatName[] = ['json', 'yaml', 'toml', 'toon']

/** The members of a config file, as plain JSON values. Its extension gives its format. */
export async function readConfigFile(file: string): Promise<Record<string, unknown>> {
  const format = formatOfFile(file)
  if (!format || !CONFIG_FORMATS.includes(format)) {
    throw new UsageError(`--config takes a .json, .yaml, .toml or .toon file, not ${file}.`)
  }
  try {
    const { value } = readSource(decodeText(await readBytes(file)), format)
    if (!isObject(value)) {
      throw new Error(`${file}: A config file holds an object, with a member for each setting.`)
    }
    return JSON.parse(writeJson(value))
  } catch (error) {
    if (!(error instanceof Problem)) {
      throw error
    }
    // The reader's own message may quote the text, which may be a key.
    const place = [file, error.facts.line, error.facts.column].filter(Boolean).join(':')
    throw new Error(`${place}: The config file is not valid ${format.toUpperCase()}.`)
  }
}
