import { spawnSync } from 'node:child_process'
import { join, relative, resolve } from 'node:path'
import { UsageError } from '../failure'
import { MAX_INPUT_BYTES } from '../input'
import type { Document } from './documents'

/** In git's modes, this is a file, and not a link or a submodule. */
const FILE_MODE = /^100/
/** `:OLD_MODE MODE OLD_BLOB BLOB STATUS`, and the path. */
const DIFF_ENTRY = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g
/** `MODE BLOB STAGE`, and the path. */
const INDEX_ENTRY = /(\d+) (\w+) \d\t([^\0]+)\0/g
const GLOB_SIGN = /[*?[]/

/** Documents from git's index: those that the patterns match, or else the changed TOON files. */
export function stagedDocuments(patterns: string[]): Document[] {
  const root = git('rev-parse', '--show-toplevel')
    .toString()
    .replace(/\r?\n$/, '')
  if (patterns.length === 0) {
    const changes = git(
      ...['-C', root, 'diff', '--cached', '--raw', '-z'],
      ...['--no-abbrev', '--no-renames', '--diff-filter=AMT'],
    )
    return documentsIn(changes, DIFF_ENTRY, root).filter(isToon)
  }
  const documents = patterns.flatMap((pattern) => indexedDocuments(pattern, root))
  return [...new Map(documents.map((document) => [document.path, document])).values()]
}

function indexedDocuments(pattern: string, root: string): Document[] {
  const entries = git('ls-files', '--stage', '--full-name', '-z', '--', `:(glob)${pattern}`)
  const documents = documentsIn(entries, INDEX_ENTRY, root).filter(
    (document) =>
      isToon(document) || GLOB_SIGN.test(pattern) || resolve(document.path) === resolve(pattern),
  )
  if (documents.length === 0) {
    throw new UsageError(`No TOON file in git's index matches ${pattern}.`)
  }
  return documents
}

function documentsIn(listing: Buffer, entry: RegExp, root: string): Document[] {
  return Array.from(listing.toString().matchAll(entry))
    .filter(([, mode = '']) => FILE_MODE.test(mode))
    .map(([, , blob = '', pathInRepository = '']) => {
      const path = relative('.', join(root, pathInRepository))
      return { name: path, path, read: () => git('cat-file', 'blob', blob) }
    })
}

function isToon({ path }: Document): boolean {
  return path.toLowerCase().endsWith('.toon')
}

function git(...args: string[]): Buffer {
  const { error, status, stdout, stderr } = spawnSync('git', args, { maxBuffer: MAX_INPUT_BYTES })
  if (error || status !== 0) {
    const cause = error?.message ?? stderr.toString().split('\n')[0]
    throw new UsageError(`--staged cannot read git's index: ${cause}`)
  }
  return stdout
}
