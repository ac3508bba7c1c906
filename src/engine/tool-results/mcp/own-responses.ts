// The responses that the gateway gives itself, in place of the server.

import * as z from 'zod'
import { ExactNumber } from '../../core/number'
import { Problem } from '../../core/problem'
import { quoted } from '../../core/text'
import { isContainer, isObject, mapMembers, type Value } from '../../core/value'
import { readJson } from '../../formats/json'
import { checkOptions, type Options } from '../../pipeline/options'
import { queryOptions } from '../stash/query'
import type { ClientMessage } from './requests'

const INVALID_PARAMS = -32602
const querySchema = z.object(queryOptions)
/** The arguments for which a blank value says something other than leaving them out. */
const MEANT_BLANKS = new Map<string, unknown>([
  ['data', ''],
  ['text', ''],
  ['header', false],
])

/** The error for a message that calls a tool which `tools` leaves out. */
export function refusalOf({ requests, isBatch, forbiddenTool = '' }: ClientMessage): string {
  const message = forbiddenTool
    ? `The tool ${quoted(forbiddenTool)} is not available.`
    : 'The message cannot be read.'
  const error = JSON.stringify({ code: INVALID_PARAMS, message })
  const errors = Array.from(
    requests.keys(),
    (id) => `{"jsonrpc":"2.0","id":${id},"error":${error}}`,
  )
  return isBatch && errors.length > 0
    ? `[${errors.join()}]`
    : (errors[0] ?? `{"jsonrpc":"2.0","id":null,"error":${error}}`)
}

/** A tool's result, for the request whose id has this JSON. */
export function toolResponse(id: string, texts: string[], isError = false): string {
  const content = texts.map((text) => ({ type: 'text', text }))
  const result = { resultType: 'complete', content, ...(isError && { isError }) }
  return `{"jsonrpc":"2.0","id":${id},"result":${JSON.stringify(result)}}`
}

/** The checked arguments of `toon_query`, from their JSON. */
export function readQueryArguments(json: string): Options<typeof queryOptions> {
  const given = bigNumbersAsText(readJson(json))
  if (!isObject(given)) {
    throw new Problem('invalid-option', 'The arguments must be an object.')
  }
  return checkOptions(querySchema, withoutBlanks(given))
}

/** Models fill in options that they do not mean to use. */
export function withoutBlanks(args: object): object {
  return Object.fromEntries(
    Object.entries(args).filter(
      ([name, value]) => !isBlank(value) || MEANT_BLANKS.get(name) === value,
    ),
  )
}

function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) {
    return value.length === 0
  }
  return value === null || value === '' || value === false
}

/**
 * The options' schema knows no exact numbers. As text they still match, being read as the cell's
 * type.
 */
function bigNumbersAsText(value: Value): Value {
  if (value instanceof ExactNumber) {
    return value.text
  }
  return isContainer(value) ? mapMembers(value, bigNumbersAsText) : value
}
