import { chmodSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { UsageError } from './failure'

/** Writes data to the file, or to stdout. It ends in a line break. */
export function writeOutput(text: string, file: string | undefined): void {
  const ended = text.endsWith('\n') ? text : `${text}\n`
  if (file === undefined || file === '-') {
    process.stdout.write(ended)
  } else {
    replaceFile(file, ended)
  }
}

/** Writes a file whole or not at all. A link keeps its target, and the file its permissions. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  try {
    const existing = statSync(file, { throwIfNoEntry: false })
    if (existing && !existing.isFile()) {
      // A device or a pipe cannot be replaced.
      writeFileSync(file, content)
    } else {
      writeByRenaming(existing ? realpathSync(file) : file, content, existing?.mode)
    }
  } catch (error) {
    throw fileError('write', file, error)
  }
}

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
}

/** A file system's error, without its code and system call. */
export function fileError(verb: 'read' | 'write', file: string, error: unknown): Error {
  const { code = '', message } = error as NodeJS.ErrnoException
  const text = `Cannot ${verb} ${file}: ${CAUSES[code] ?? message}.`
  return code === 'ENOENT' || code === 'EISDIR' ? new UsageError(text) : new Error(text)
}

function writeByRenaming(target: string, content: string | Uint8Array, mode?: number): void {
  const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`)
  try {
    writeFileSync(temporary, content, { mode })
    if (mode !== undefined) {
      chmodSync(temporary, mode)
    }
    renameSync(temporary, target)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  }
}
