import { describeSize, MAX_BODY_BYTES } from '../../engine/core/limits'
import type { Path } from '../../engine/core/path'
import { Problem } from '../../engine/core/problem'
import { assertFewShapes } from '../../engine/core/shapes'
import { withoutBom } from '../../engine/core/text'
import type { Value } from '../../engine/core/value'
import { readOperations } from '../../engine/edit/json-patch'
import { patchText } from '../../engine/edit/patch-text'
import { readJson } from '../../engine/formats/json'
import { type Diagnostic, lint } from '../../engine/lint/lint'
import { invalidToon } from '../../engine/lint/refusal'
import { countTokens } from '../../engine/tokens/count'
import { Content } from './document'
import { assertSoundLenses, lensNames } from './lenses'
import { MOVES } from './moves'
import { assertNatures } from './natures'
import { namesVersion } from './storage/etag'

export type Change =
  | { kind: 'put'; text: string }
  | { kind: 'patch'; json: string }
  | { kind: keyof typeof MOVES; path: Path; json: string }
  | { kind: 'delete'; purge: boolean }

export interface Write {
  change: Change
  /** The key's name. */
  by: string
  ifMatch?: string
  ifNoneMatch?: string
  /** Digests of the Idempotency-Key with its API key, and of the request. */
  idempotency?: { id: string; request: string }
}

export interface Checked {
  text: string
  tokens: number
  lenses: string[]
  diagnostics: Diagnostic[]
}

export function assertConditions(
  { ifMatch, ifNoneMatch }: Write,
  version: string | undefined,
): void {
  if (ifMatch !== undefined && !namesVersion(ifMatch, version)) {
    if (version && !/\d+-[\da-f]{12}/.test(ifMatch)) {
      throw new Problem('stale-write', 'That is no version of a document.', {
        hint: 'Send the ETag or version that a read gave, such as 3-9f86d081884c.',
      })
    }
    throw new Problem(
      'stale-write',
      version ? 'The document changed after you read it.' : 'The document does not exist.',
    )
  }
  if (ifNoneMatch !== undefined && namesVersion(ifNoneMatch, version)) {
    throw new Problem('stale-write', 'The document already exists.', {
      hint: 'Leave out If-None-Match to replace it.',
    })
  }
}

/** The text that a change makes of a document, once it has passed every rule for what may be stored. */
export function changedText(
  change: Exclude<Change, { kind: 'delete' }>,
  current: () => Content | undefined,
): Checked {
  const text =
    change.kind === 'put' ? change.text : editedText(change, current() ?? new Content('', ''))
  if (Buffer.byteLength(text) > MAX_BODY_BYTES) {
    throw new Problem(
      'too-large',
      `The document would be larger than the limit of ${describeSize(MAX_BODY_BYTES)}.`,
    )
  }
  const result = lint(text)
  if (!result.valid) {
    throw invalidToon('invalid-document', result)
  }
  assertFewShapes(result.value, text)
  assertSoundLenses(result.value)
  assertNatures(valueWithLedgers(current), result.value)
  return {
    text,
    tokens: countTokens(withoutBom(text)),
    lenses: lensNames(result.value),
    diagnostics: result.diagnostics,
  }
}

function editedText(change: Extract<Change, { json: string }>, { text, value }: Content): string {
  const given = readJson(withoutBom(change.json))
  return patchText(
    text,
    value,
    change.kind === 'patch'
      ? readOperations(given)
      : MOVES[change.kind](value, change.path, given as Value[]),
  )
}

/** A PUT need not read what it replaces unless that may hold a ledger, and must be able to replace a file that cannot be read. */
function valueWithLedgers(current: () => Content | undefined): Value | undefined {
  try {
    return /ledger|\\u00/.test(current()?.text ?? '') ? current()?.value : undefined
  } catch (error) {
    if (error instanceof Problem) {
      return undefined
    }
    throw error
  }
}
