export const BOM = '\uFEFF'

/** Counted from 1, as editors do. */
export type Place = {
  line: number
  column: number
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text
}

/** Without a BOM and with LF line ends. What saved the file with CRLF or CR did so inside its quoted text too. */
export function withLineFeeds(source: string): string {
  const text = withoutBom(source)
  const first = /\r{0,2}\n|\r/.exec(text)?.[0] ?? '\n'
  return first === '\n' || (first === '\r' && text.includes('\n'))
    ? text
    : text.replaceAll(first, '\n')
}

export function placeOf(text: string, offset: number): Place {
  return locator(text)(offset)
}

/** Turns offsets into places in one pass over the text, provided that they come in rising order. */
export function locator(text: string): (offset: number) => Place {
  let line = 1
  let lineStart = text.startsWith(BOM) ? 1 : 0
  let lineEnd = text.indexOf('\n')
  return (offset) => {
    while (lineEnd >= 0 && lineEnd < offset) {
      line++
      lineStart = lineEnd + 1
      lineEnd = text.indexOf('\n', lineStart)
    }
    return { line, column: Math.max(offset - lineStart, 0) + 1 }
  }
}

/** Users' text inside a message: short, quoted, and without control characters. */
export function quoted(text: string, maxLength = 60): string {
  return JSON.stringify(
    text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text,
  )
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`
}
