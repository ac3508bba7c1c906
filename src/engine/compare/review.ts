import { diffArrays } from 'diff'
import { isNumeric, NUMBER_PATTERN, readNumber } from '../core/number'
import { findPath, type Path, parsePath } from '../core/path'
import { isContainer, type Value } from '../core/value'
import { locate } from '../slice/locate'

const MAX_CHANGED_LINES = 500

export interface OneEdit {
  path: Path
  to: Value
}

/** The edit asked for; by default, a small change to the first value of the middle row. */
export function chooseEdit(
  value: Value,
  middleRow: Path,
  edit?: string,
  to?: string,
): OneEdit | undefined {
  const inRow =
    edit === undefined
      ? findPath(locate(value, middleRow).value, (member) => !isContainer(member))
      : undefined
  if (edit === undefined && !inRow) {
    return undefined
  }
  const { path, value: old } = locate(
    value,
    edit === undefined ? [...middleRow, ...inRow!] : parsePath(edit),
  )
  if (to === undefined) {
    return { path, to: nudged(old) }
  }
  if (typeof old === 'string') {
    return { path, to }
  }
  return {
    path,
    to: NUMBER_PATTERN.test(to)
      ? readNumber(to)
      : ['true', 'false', 'null'].includes(to)
        ? JSON.parse(to)
        : to,
  }
}

function nudged(old: Value): Value {
  if (typeof old === 'boolean') {
    return !old
  }
  if (isNumeric(old)) {
    return old === 7 ? 8 : 7
  }
  return typeof old === 'string' ? `${old}x` : 'x'
}

/** The characters in the lines that a diff removes and adds: what a reviewer has to read. */
export function reviewChars(before: string, after: string): number {
  const [old, next] = [before.split('\n'), after.split('\n')]
  const changed = diffArrays(old, next, { maxEditLength: MAX_CHANGED_LINES })?.flatMap((run) =>
    run.added || run.removed ? run.value : [],
  )
  const [oldLines, nextLines] = [new Set(old), new Set(next)]
  const lines = changed ?? [
    ...old.filter((line) => !nextLines.has(line)),
    ...next.filter((line) => !oldLines.has(line)),
  ]
  return lines.reduce((sum, line) => sum + line.length, 0)
}
