const JSON_OBJECT_START = /^\{\s*(?:"|\}\s*$)/
const JSON_ARRAY_START = /^\[\s*(?:["[{]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|\]\s*$))/
/** A TOON header that spells out its comma, such as `[3,]:`. */
const HEADER_WITH_COMMA = /^\[\d+,\][{:]/

/**
 * JSON that the TOON grammar would read as something else: `{"a":1}` is a key `{"a"` with the value
 * `1}`.
 */
export function isJsonContainer(text: string): boolean {
  const start = text.trimStart()
  if (JSON_OBJECT_START.test(start)) {
    return true
  }
  return JSON_ARRAY_START.test(start) && !HEADER_WITH_COMMA.test(start)
}
