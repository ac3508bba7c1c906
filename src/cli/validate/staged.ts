import { spawnSync } from 'node:child_process'
import { join, relative, resolve } from 'node:path'
import { UsageError } from '../failure'
import { MAX_INPUT_BYTES } from '../input'
import { type Document, isToon } from './documents'

/** In git's modes, this is a file, and not a link or a submodule. */
const FILE_MODE = /^100/
/** `:OLD_MODE MODE OLD_BLOB BLOB STATUS`, and the path. */
const DIFF_ENTRY = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g
/** `MODE BLOB STAGE`, and the path. */
const INDEX_ENTRY = /(\d+) (\w+) \d\t([^\0]+)\0/g

interface StagedDocument extends Document {
  blob: string
}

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
  // Two names that are not UTF-8 may read alike, so the path alone does not tell files apart.
  return [...new Map(documents.map((each) => [each.blob + each.path, each])).values()]
}

function indexedDocuments(pattern: string, root: string): StagedDocument[] {
  const list = (reading: 'literal' | 'glob'): StagedDocument[] => {
    const entries = git('ls-files', '--stage', '--full-name', '-z', '--', `:(${reading})${pattern}`)
    return documentsIn(entries, INDEX_ENTRY, root)
  }
  // As on the disk, a name that exists is never a glob, and a folder stands for its TOON files.
  const named = list('literal')
  const documents =
    named.length > 0
      ? named.filter((document) => isToon(document) || resolve(document.path) === resolve(pattern))
      : list('glob')
  if (documents.length === 0) {
    throw new UsageError(`No TOON file in git's index matches ${pattern}.`)
  }
  return documents
}

function documentsIn(listing: Buffer, entry: RegExp, root: string): StagedDocument[] {
  return Array.from(listing.toString().matchAll(entry))
    .filter(([, mode = '']) => FILE_MODE.test(mode))
    .map(([, , blob = '', pathInRepository = '']) => {
      const path = relative('.', join(root, pathInRepository))
      return { name: path, path, blob, read: () => git('cat-file', 'blob', blob) }
    })
}

function git(...args: string[]): Buffer {
  const { error, status, stdout, stderr } = spawnSync('git', args, { maxBuffer: MAX_INPUT_BYTES })
  if (error || status !== 0) {
    const cause = error?.message ?? stderr.toString().split('\n')[0]
    throw new UsageError(`--staged cannot read git's index: ${cause}`)
  }
  return stdout
}
