import type { DocumentFormat } from '../../library/memory/client'

export interface DocumentName {
  name: string
  format: DocumentFormat
}

const TOON = '.toon'
const MARKDOWN = '.md'
/** No document's name has a tilde, so this ending is never part of one. */
const OTHER_TEXT = '~.md'

/** A document's file. No two documents share one, and each ends in `.toon` or `.md`. */
export function fileOf({ name, format }: DocumentName): string {
  if (format === 'toon') {
    return name + TOON
  }
  return name.endsWith(MARKDOWN) ? name : name + OTHER_TEXT
}

/** The inverse of `fileOf`. The name is not checked. */
export function documentOf(file: string): DocumentName {
  if (file.endsWith(TOON)) {
    return { name: file.slice(0, -TOON.length), format: 'toon' }
  }
  const stem = file.slice(0, -OTHER_TEXT.length)
  const isOtherText = file.endsWith(OTHER_TEXT) && !stem.endsWith(MARKDOWN)
  return { name: isOtherText ? stem : file, format: 'text' }
}

/** `NOTES.MD` counts too, so that a push can say why it is not stored. */
export function isDocumentFile(file: string): boolean {
  return hasDocumentEnding(file.toLowerCase())
}

export function hasDocumentEnding(file: string): boolean {
  return file.endsWith(TOON) || file.endsWith(MARKDOWN)
}

/** The files whose path, or a folder on it, differs from another's only in case. */
export function caseClashes(files: string[]): string[] {
  const spellings = new Map<string, Set<string>>()
  for (const path of files.flatMap(pathsTo)) {
    const folded = path.toLowerCase()
    spellings.set(folded, (spellings.get(folded) ?? new Set<string>()).add(path))
  }
  return files.filter((file) =>
    pathsTo(file).some((path) => spellings.get(path.toLowerCase())?.size !== 1),
  )
}

/** For `a/b/c`: `a`, `a/b` and `a/b/c`. */
export function pathsTo(file: string): string[] {
  const parts = file.split('/')
  return parts.map((_part, index) => parts.slice(0, index + 1).join('/'))
}
