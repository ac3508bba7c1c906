/** JSON that the TOON grammar would read as something else: `{"a":1}` is a key `{"a"` with the value `1}`. */
export function isJsonContainer(text: string): boolean {
  const start = text.trimStart()
  if (/^\{\s*(?:"|\}\s*$)/.test(start)) {
    return true
  }
  return (
    /^\[\s*(?:["[{]|(?:-?\d[\d.eE+-]*|true|false|null)\s*(?:,|\]\s*$))/.test(start) &&
    !/^\[\d+,\][{:]/.test(start)
  )
}
