import { diffArrays } from 'diff'

/** The lines of the base from `start` up to `end`, and what replaces them. */
interface Change {
  start: number
  end: number
  lines: string[]
}

/** A diff takes time in proportion to the square of this. */
export const MAX_CHANGED_LINES = 2000

/** Both edits of one text, or undefined if they touch the same or neighbouring lines. */
export function merge(base: string, mine: string, theirs: string): string | undefined {
  const baseLines = base.split('\n')
  const myChanges = changesTo(baseLines, mine)
  const theirChanges = changesTo(baseLines, theirs)
  if (!myChanges || !theirChanges) {
    return undefined
  }
  const parts: string[][] = []
  let previous: Change | undefined
  for (const change of [...myChanges, ...theirChanges].sort((a, b) => a.start - b.start)) {
    if (previous && change.start <= previous.end) {
      return undefined
    }
    parts.push(baseLines.slice(previous?.end, change.start), change.lines)
    previous = change
  }
  return [...parts, baseLines.slice(previous?.end)].flat().join('\n')
}

function changesTo(baseLines: string[], edited: string): Change[] | undefined {
  const runs = diffArrays(baseLines, edited.split('\n'), { maxEditLength: MAX_CHANGED_LINES })
  if (!runs) {
    return undefined
  }
  const changes: Change[] = []
  let line = 0
  for (const { added, removed, value } of runs) {
    const start = line
    line += added ? 0 : value.length
    if (!added && !removed) {
      continue
    }
    // Lines that are removed, and those added in their place, are one change.
    const earlier = changes.at(-1)?.end === start ? changes.pop() : undefined
    changes.push({
      start: earlier?.start ?? start,
      end: line,
      lines: [...(earlier?.lines ?? []), ...(added ? value : [])],
    })
  }
  return changes
}
