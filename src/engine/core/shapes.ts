import { limits } from './limits'
import { Problem } from './problem'
import { isContainer, type Value } from './value'

/** Each object with keys of its own takes at least this much text. */
const MIN_CHARACTERS_PER_SHAPE = 8
const COMPARED_KEY_CHARACTERS = 32

/**
 * Refuses data whose objects have too many different sets of keys. The JavaScript engine keeps
 * a hidden class for each set, which takes many times the memory of a row.
 */
export function assertFewShapes(root: Value, text: string): void {
  // Shorter text cannot hold that many.
  if (text.length <= MIN_CHARACTERS_PER_SHAPE * limits.shapes) {
    return
  }
  const shapes = new Set<string>()
  const visit = (value: Value): void => {
    if (!isContainer(value)) {
      return
    }
    if (!Array.isArray(value) && shapes.add(keySignature(value)).size > limits.shapes) {
      throw new Problem(
        'too-large',
        `The data has objects with more than the limit of ${limits.shapes.toLocaleString('en')} different sets of keys.`,
      )
    }
    for (const member of Array.isArray(value) ? value : Object.values(value)) {
      visit(member)
    }
  }
  visit(root)
}

/** Long keys are cut: a table's header can repeat one in every row at no cost in text. */
function keySignature(object: object): string {
  return Object.keys(object)
    .map((key) => key.slice(-COMPARED_KEY_CHARACTERS))
    .join()
}
