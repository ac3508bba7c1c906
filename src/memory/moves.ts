import { type Path, spellPath, spellPointer } from '../core/path'
import { Problem } from '../core/problem'
import { quoted } from '../core/text'
import { getOwn, isObject, isSameValue, type Value } from '../core/value'
import type { PatchOperation } from '../edit/json-patch'

/** The two halves of a prune. Each is worked out on the document as it is when its turn comes. */
export const MOVES = {
  /** Appends the entries to the section, making it if need be. */
  archive(document: Value, path: Path, entries: Value[]): PatchOperation[] {
    const { depth, value } = reach(document, path)
    if (depth < path.length && isObject(value)) {
      const nested = path.slice(depth + 1).reduceRight<Value>((inner, key) => ({ [key]: inner }), entries)
      return [{ op: 'add', path: spellPointer(path.slice(0, depth + 1)), value: nested }]
    }
    if (depth < path.length || !Array.isArray(value))
      throw new Problem('not-a-journal', `In the archive, ${quoted(spellPath(path))} is not a list.`, {
        hint: 'Rename that section of the archive.',
      })
    return [{ op: 'replace', path: spellPointer(path), value: [...value, ...entries] }]
  },

  /** Removes the entries from the head of the section. One that was edited since it was archived stays. */
  cut(document: Value, path: Path, entries: Value[]): PatchOperation[] {
    const { depth, value } = reach(document, path)
    if (depth < path.length || !Array.isArray(value)) return []
    let next = 0
    const kept = value.filter((entry, index) => {
      const at =
        index < entries.length + LOOK_AHEAD
          ? entries.slice(next, next + LOOK_AHEAD).findIndex((other) => isSameValue(other, entry))
          : -1
      next += at + 1
      return at < 0
    })
    return [{ op: 'replace', path: spellPointer(path), value: kept }]
  },
}

/** How many entries may have been edited, added or removed in one place during a prune. */
const LOOK_AHEAD = 50

function reach(document: Value, path: Path): { depth: number; value: Value } {
  let [depth, value] = [0, document]
  for (; depth < path.length; depth++) {
    const inner = isObject(value) ? getOwn(value, path[depth]!) : undefined
    if (inner === undefined) break
    value = inner
  }
  return { depth, value }
}
