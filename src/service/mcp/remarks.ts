import type { Rendered } from '../../engine/pipeline/render'

/** The line that `memory_load` puts after a document, with the line break before it. */
const VERSION_NOTE = /(?:^|\r?\n)(?:# )?Note: version \d+-[\da-f]{12}(?:; [^\r\n]*)?(?=\r?\n|$)/g

/**
 * The text, followed by a note if there is anything that the model should know about it. Beside
 * TOON the note is a comment, so that it cannot be read as a key.
 */
export function withRemarks(
  { text, format, notes, unknownFields }: Rendered,
  ...more: string[]
): string[] {
  const remarks = [...more, ...notes]
  if (unknownFields.length > 0) {
    remarks.push(`no row has ${unknownFields.join(', ')}`)
  }
  if (remarks.length === 0) {
    return [text]
  }
  const note = `${format === 'toon' ? '# ' : ''}Note: ${remarks.join('; ').replace(/[\r\n]+/g, ' ')}`
  return [text, note]
}

export function hasVersionNote(text: string): boolean {
  return text.search(VERSION_NOTE) >= 0
}

/**
 * A document that an agent writes back, without the notes that came with it when it was loaded. A
 * line that the stored document has too is its own, and stays.
 */
export function withoutVersionNotes(text: string, stored: string): string {
  const ownLines = new Set(stored.match(VERSION_NOTE)?.map((line) => line.trim()))
  return text.replace(VERSION_NOTE, (line) => (ownLines.has(line.trim()) ? line : ''))
}
