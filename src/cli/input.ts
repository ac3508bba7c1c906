import { createReadStream } from 'node:fs'
import { extname } from 'node:path'
import { describeSize, MIB } from '../engine/core/limits'
import { Problem } from '../engine/core/problem'
import type { FormatName } from '../engine/formats/formats'
import { type ByteOptions, type Input, inputFromBytes } from '../engine/operations/input'
import { inflateBody } from '../http/inflate'
import { InputError, UsageError } from './failure'
import { fileError } from './file-error'

export const STDIN = '-'
export const STDIN_NAME = '<stdin>'
export const FILE_HELP = 'The file to read; its extension gives its format. Default: stdin.'

/** Well under the longest string that Node can hold, since the output may be longer. */
export const MAX_INPUT_BYTES = 200 * MIB
const READ_BYTES = 4 * MIB

const FORMAT_BY_EXTENSION: Record<string, FormatName> = {
  '.toon': 'toon',
  '.json': 'json',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.yaml': 'yaml',
  '.yml': 'yaml',
  '.toml': 'toml',
  '.csv': 'csv',
  '.tsv': 'tsv',
}

/** Reads a file, or stdin, and works on it. A problem then names the file. */
export async function withInput<Result>(
  file: string | undefined,
  options: ByteOptions,
  work: (input: Input & { byteLength: number }) => Result | Promise<Result>,
): Promise<Result> {
  if (file === undefined && process.stdin.isTTY) {
    throw new UsageError('Name a file, or pipe the data in. Try --help.')
  }
  const path = file ?? STDIN
  try {
    return await work(await readInputFile(path, options))
  } catch (error) {
    throw error instanceof Problem
      ? new InputError(path === STDIN ? STDIN_NAME : path, error)
      : error
  }
}

/** The bytes of a file, or of stdin, as they are stored. */
export async function readBytes(path: string): Promise<Uint8Array> {
  const stream =
    path === STDIN ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES })
  const chunks: Buffer[] = []
  let length = 0
  try {
    for await (const chunk of stream) {
      chunks.push(chunk)
      length += chunk.length
      if (length > MAX_INPUT_BYTES) {
        break
      }
    }
  } catch (error) {
    throw fileError('read', path, error)
  }
  if (length > MAX_INPUT_BYTES) {
    throw inputTooLarge()
  }
  return Buffer.concat(chunks)
}

/** The format that a file's name gives. */
export function formatOfFile(path: string): FormatName | undefined {
  return FORMAT_BY_EXTENSION[extname(path.replace(/\.(gz|zst)$/i, '')).toLowerCase()]
}

async function readInputFile(
  path: string,
  options: ByteOptions,
): Promise<Input & { byteLength: number }> {
  const bytes = await inflateBody(await readBytes(path), null, MAX_INPUT_BYTES, () => undefined)
  if (!bytes) {
    throw inputTooLarge()
  }
  return { ...inputFromBytes(bytes, formatOfFile(path), options), byteLength: bytes.length }
}

function inputTooLarge(): Problem {
  return new Problem(
    'too-large',
    `The input is larger than the limit of ${describeSize(MAX_INPUT_BYTES)}.`,
  )
}
