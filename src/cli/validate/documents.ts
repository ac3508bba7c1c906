import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { UsageError } from '../failure'
import { readBytes, STDIN, STDIN_NAME } from '../input'

const SKIPPED_FOLDERS = ['node_modules', '.git']

/** One text to check. */
export interface Document {
  /** As a report shows it. */
  name: string
  path: string
  read(): Promise<Uint8Array> | Uint8Array
}

/** The documents that files, folders, globs and `-` stand for, each once. */
export async function findDocuments(
  patterns: string[],
  stdinName = STDIN_NAME,
): Promise<Document[]> {
  const documents = new Map<string, Document>()
  for (const pattern of patterns) {
    const paths = pattern === STDIN ? [STDIN] : await filesMatching(pattern)
    if (paths.length === 0) {
      throw new UsageError(`No TOON file matches ${pattern}.`)
    }
    for (const path of paths.sort()) {
      const name = path === STDIN ? stdinName : path
      documents.set(resolve(path), { name, path, read: () => readBytes(path) })
    }
  }
  return [...documents.values()]
}

async function filesMatching(pattern: string): Promise<string[]> {
  // A name that exists is never a glob, so `[id].toon` means itself.
  const existing = statSync(pattern, { throwIfNoEntry: false })
  if (existing && !existing.isDirectory()) {
    return [pattern]
  }
  const { glob, isDynamicPattern } = await import('tinyglobby')
  if (existing) {
    const options = { cwd: pattern, dot: true, ignore: ignoring(SKIPPED_FOLDERS) }
    const files = await glob('**/*.[tT][oO][oO][nN]', options)
    return files.map((file) => join(pattern, file))
  }
  const parts = pattern.split('/')
  const firstDynamic = parts.findIndex(
    (part) => part.includes('{') || (part !== '' && isDynamicPattern(part)),
  )
  if (firstDynamic === -1) {
    return []
  }
  // Start in the pattern's own folder: from elsewhere, `../**` misses files and `ignore` is lost.
  const base = firstDynamic === 0 ? '.' : `${parts.slice(0, firstDynamic).join('/')}/`
  const rest = parts.slice(firstDynamic)
  const files = await glob(rest.join('/'), {
    cwd: base,
    expandDirectories: false,
    ignore: ignoring(SKIPPED_FOLDERS.filter((folder) => !rest.includes(folder))),
  })
  return files.map((file) => join(base, file)).map((path) => (path === STDIN ? './-' : path))
}

function ignoring(folders: string[]): string[] {
  return folders.map((folder) => `**/${folder}/**`)
}
