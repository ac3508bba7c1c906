import { getSystemErrorMap } from 'node:util'
import { UsageError } from './failure'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'its path takes a file for a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
}
const WRONG_PATHS = ['ENOENT', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG']

/** A file system's error, without its code and system call. */
export function fileError(verb: 'read' | 'write', file: string, error: unknown): Error {
  const { code = '', errno = 0, message } = error as NodeJS.ErrnoException
  const cause = CAUSES[code] ?? getSystemErrorMap().get(errno)?.[1] ?? message
  const text = `Cannot ${verb} ${file}: ${cause}.`
  return WRONG_PATHS.includes(code) ? new UsageError(text) : new Error(text)
}
