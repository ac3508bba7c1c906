import { type ScalarTag, stringify } from 'yaml'
import { limits } from '../core/limits'
import { ExactNumber } from '../core/number'
import { yamlTooLarge } from '../core/problem'
import type { Value } from '../core/value'
import { assertWellFormed } from '../toon/write'
import { writeJson } from './json'

const exactNumber: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => text,
  stringify: ({ value }) => String(value),
}

/** Text that plain or block style would not carry unchanged through every reader. */
const NEEDS_ESCAPES = /[^\P{Cc}\n]|[\u2028\u2029\ufeff\ufffe\uffff]|^\s|[^\S\n]\n|^<<$/u

const escapedString: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  identify: (value) => typeof value === 'string' && NEEDS_ESCAPES.test(value),
  resolve: (text) => text,
  stringify: ({ value }) =>
    JSON.stringify(value).replace(
      /[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/gu,
      (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
}

/** Writes YAML that readers of both 1.1 and 1.2 read as the same value. */
export function writeYaml(value: Value): string {
  // YAML is seldom much shorter than JSON, so this refuses most of what is too large before the
  // slow work.
  if (writeJson(value).length > 1.5 * limits.yamlBytes) {
    throw yamlTooLarge()
  }
  assertWellFormed(value)
  // `compat` quotes words such as `no`, which the many readers of YAML 1.1 take for booleans.
  const text = stringify(value, {
    aliasDuplicateObjects: false,
    lineWidth: 0,
    compat: 'yaml-1.1',
    customTags: (tags) => [exactNumber, escapedString, ...tags],
  })
  if (Buffer.byteLength(text) > limits.yamlBytes) {
    throw yamlTooLarge()
  }
  return text
}
