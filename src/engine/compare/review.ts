import { diffArrays } from 'diff'
import { lineStartAt } from '../core/edit'
import { isNumeric, NUMBER_PATTERN, readNumber } from '../core/number'
import { findPath, type Path, parsePath } from '../core/path'
import { isContainer, type Value } from '../core/value'
import { locate } from '../slice/locate'

/** Past this, an exact diff is slow, and lines are compared as sets instead. */
const MAX_CHANGED_LINES = 500

/** Long texts are compared a block at a time, which is many times faster than by character. */
const BLOCK_LENGTH = 1024

/** What the default edit turns a number into. */
const SAMPLE_NUMBER = 7

const JSON_LITERALS = ['true', 'false', 'null']

/** The change of one value, by which formats are compared for ease of review. */
export interface SampleEdit {
  path: Path
  to: Value
}

/** The edit asked for; by default, a small change to the first value of the middle row. */
export function chooseEdit(
  value: Value,
  middleRow: Path,
  pathText?: string,
  newText?: string,
): SampleEdit | undefined {
  const target = pathText === undefined ? firstPrimitiveIn(value, middleRow) : parsePath(pathText)
  if (!target) {
    return undefined
  }
  const { path, value: old } = locate(value, target)
  return { path, to: newText === undefined ? slightlyChanged(old) : readReplacement(newText, old) }
}

/** The characters in the lines that a diff removes and adds: what a reviewer has to read. */
export function reviewChars(before: string, after: string): number {
  const { start, endsAlike } = sharedLines(before, after)
  const linesOf = (text: string): string[] => text.slice(start, text.length - endsAlike).split('\n')
  const lines = changedLines(linesOf(before), linesOf(after))
  return lines.reduce((sum, line) => sum + line.length, 0)
}

/** The lengths of the whole lines that both texts begin with, and end with. */
function sharedLines(a: string, b: string): { start: number; endsAlike: number } {
  const shorter = Math.min(a.length, b.length)
  let head = 0
  while (head + BLOCK_LENGTH < shorter && hasSameBlock(a, head, b, head)) {
    head += BLOCK_LENGTH
  }
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) {
    head++
  }
  let tail = 0
  for (let next = BLOCK_LENGTH; next < shorter - head; next += BLOCK_LENGTH) {
    if (!hasSameBlock(a, a.length - next, b, b.length - next)) {
      break
    }
    tail = next
  }
  while (
    tail < shorter - head &&
    a.charCodeAt(a.length - tail - 1) === b.charCodeAt(b.length - tail - 1)
  ) {
    tail++
  }
  const lineEnd = a.indexOf('\n', a.length - tail)
  return { start: lineStartAt(a, head), endsAlike: lineEnd < 0 ? 0 : a.length - lineEnd }
}

function hasSameBlock(a: string, inA: number, b: string, inB: number): boolean {
  return a.slice(inA, inA + BLOCK_LENGTH) === b.slice(inB, inB + BLOCK_LENGTH)
}

function firstPrimitiveIn(value: Value, row: Path): Path | undefined {
  const pathInRow = findPath(locate(value, row).value, (member) => !isContainer(member))
  return pathInRow && [...row, ...pathInRow]
}

/** A string stays a string. In place of anything else, `5` is a number and `true` a boolean. */
function readReplacement(text: string, old: Value): Value {
  if (typeof old === 'string') {
    return text
  }
  if (NUMBER_PATTERN.test(text)) {
    return readNumber(text)
  }
  return JSON_LITERALS.includes(text) ? JSON.parse(text) : text
}

function slightlyChanged(old: Value): Value {
  if (typeof old === 'boolean') {
    return !old
  }
  if (isNumeric(old)) {
    return old === SAMPLE_NUMBER ? SAMPLE_NUMBER + 1 : SAMPLE_NUMBER
  }
  return typeof old === 'string' ? `${old}x` : 'x'
}

function changedLines(before: string[], after: string[]): string[] {
  const runs = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES })
  if (runs) {
    return runs.filter((run) => run.added || run.removed).flatMap((run) => run.value)
  }
  return [...linesMissingFrom(after, before), ...linesMissingFrom(before, after)]
}

function linesMissingFrom(text: string[], lines: string[]): string[] {
  const present = new Set(text)
  return lines.filter((line) => !present.has(line))
}
