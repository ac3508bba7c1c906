import { MAX_SHAPES } from './limits'
import { Problem } from './problem'
import { isContainer, type Value } from './value'

/** An object with a set of keys of its own takes many times the memory of a row, however short its text. */
export function assertFewShapes(root: Value, text: string): void {
  // Shorter text cannot hold that many.
  if (text.length <= 8 * MAX_SHAPES) {
    return
  }
  const shapes = new Set<string>()
  const visit = (value: Value): void => {
    if (!isContainer(value)) {
      return
    }
    if (!Array.isArray(value) && shapes.add(shapeOf(value)).size > MAX_SHAPES) {
      throw new Problem(
        'too-large',
        `The data has objects with more than the limit of ${MAX_SHAPES.toLocaleString('en')} different sets of keys.`,
      )
    }
    for (const member of Array.isArray(value) ? value : Object.values(value)) {
      visit(member)
    }
  }
  visit(root)
}

/** Long keys are cut, since a table's header can give the same one to every row. */
function shapeOf(object: object): string {
  return Object.keys(object)
    .map((key) => key.slice(-32))
    .join()
}
