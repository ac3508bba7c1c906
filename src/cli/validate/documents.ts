import { readdirSync, type Stats, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { GlobOptions } from 'tinyglobby'
import { UsageError } from '../failure'
import { fileError } from '../file-error'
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

export function isToon({ path }: Document): boolean {
  return path.toLowerCase().endsWith('.toon')
}

/** A glob such as `notes/*` also matches YAML and Markdown, which a repair would turn into TOON. */
export function assertRewritable(documents: Document[], from: 'toon' | undefined): void {
  for (const document of documents.filter(({ path }) => path !== STDIN)) {
    if (statOf(document.path)?.isFile() === false) {
      throw new UsageError(
        `--fix cannot rewrite ${document.name}, which is not a file. Pipe it in, and the repair goes to stdout.`,
      )
    }
    if (!isToon(document) && from !== 'toon') {
      throw new UsageError(
        `--fix would rewrite ${document.name}, which is not named .toon. Nothing was changed. If it is TOON, add --from toon.`,
      )
    }
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch (error) {
    throw fileError('read', path, error)
  }
}

async function filesMatching(pattern: string): Promise<string[]> {
  // A name that exists is never a glob, so `[id].toon` means itself.
  const existing = statOf(pattern)
  if (existing && !existing.isDirectory()) {
    return [pattern]
  }
  const { isDynamicPattern } = await import('tinyglobby')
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

/** The library passes over a folder that it cannot read, whose files would then pass unchecked. */
async function glob(pattern: string, options: GlobOptions): Promise<string[]> {
  const { globSync } = await import('tinyglobby')
  let failure: Error | undefined
  const readFolder = (folder: string) => {
    try {
      return readdirSync(folder, { withFileTypes: true })
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') {
        failure ??= fileError('read', folder, error)
      }
      return []
    }
  }
  const fs = { readdirSync: readFolder as unknown as typeof readdirSync }
  const files = globSync(pattern, { ...options, fs })
  if (failure) {
    throw failure
  }
  return files
}

function ignoring(folders: string[]): string[] {
  return folders.map((folder) => `**/${folder}/**`)
}
