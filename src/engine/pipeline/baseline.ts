import { withoutBom } from '../core/text'
import type { Value } from '../core/value'
import type { FormatName } from '../formats/formats'
import { writeJson } from '../formats/json'

const QUOTE = 0x22
const BACKSLASH = 0x5c
const SPACE = 0x20
const LINE_FEED = 0x0a

/**
 * The ways to spell an input, of which the cheapest is its baseline. So no saving comes from the
 * layout of JSON, from its escapes, or from writing out a number such as `1e18`.
 */
export function spellingsOf(text: string, format: FormatName, value: Value): string[] {
  const sent = withoutBom(text)
  const isLines = format === 'jsonl'
  if (!isLines && format !== 'json' && format !== 'json-pretty') {
    return [sent]
  }
  const rewritten = isLines
    ? (value as Value[]).map((row) => `${writeJson(row)}\n`).join('')
    : writeJson(value)
  return rewritten === sent ? [sent] : [...new Set([rewritten, withoutLayout(sent, isLines), sent])]
}

/** Valid JSON with no white space outside its strings. It works on bytes to need little memory. */
function withoutLayout(json: string, keepsLines: boolean): string {
  const bytes = new TextEncoder().encode(json)
  let length = 0
  let isInString = false
  let isEscaped = false
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number
    if (byte === QUOTE && !isEscaped) {
      isInString = !isInString
    }
    isEscaped = byte === BACKSLASH && !isEscaped
    if (isInString || byte > SPACE || (keepsLines && byte === LINE_FEED)) {
      bytes[length++] = byte
    }
  }
  return new TextDecoder().decode(bytes.subarray(0, length))
}
