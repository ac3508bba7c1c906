import { Problem } from '../../../engine/core/problem'
import { locator, quoted } from '../../../engine/core/text'
import { isObject, type Value } from '../../../engine/core/value'

const MAX_LISTED_PLACES = 10

/** Whether a patch is meant for a text document. */
export function isReplacement(patch: Value): boolean {
  return isObject(patch) && 'old' in patch && !('op' in patch)
}

/** Applies `{"old","new"}`. The old text must occur exactly once, counting overlaps. */
export function replaceOnce(text: string, patch: Value): string {
  const { old, new: replacement, ...others } = isObject(patch) ? patch : {}
  const hasOthers = Object.keys(others).length > 0
  if (typeof old !== 'string' || old === '' || typeof replacement !== 'string' || hasOthers) {
    throw new Problem(
      'invalid-patch',
      'This is a text document. Its patch has two strings, "old" and "new", and "old" is not empty.',
      { hint: 'For example {"old":"port 80","new":"port 443"}.' },
    )
  }
  const offsets = occurrences(text, old)
  const [offset] = offsets
  if (offset === undefined) {
    throw new Problem('patch-does-not-fit', `The text ${quoted(old)} does not occur.`, {
      hint: 'Nothing was changed. Copy it exactly, with its spaces and line ends.',
      lines: [],
    })
  }
  if (offsets.length > 1) {
    const placeAt = locator(text)
    const lines = offsets.map((each) => placeAt(each).line)
    throw new Problem(
      'patch-does-not-fit',
      `The text ${quoted(old)} occurs more than once, first on the lines ${lines.join(', ')}.`,
      { hint: 'Nothing was changed. Add some of the text around it to "old" and "new".', lines },
    )
  }
  return text.slice(0, offset) + replacement + text.slice(offset + old.length)
}

function occurrences(text: string, part: string): number[] {
  const offsets: number[] = []
  let offset = text.indexOf(part)
  while (offset >= 0 && offsets.length < MAX_LISTED_PLACES) {
    offsets.push(offset)
    offset = text.indexOf(part, offset + 1)
  }
  return offsets
}
