import { applyEdits, sortEdits } from '../core/edit'
import { Problem } from '../core/problem'
import { isContainer, isSameValue, type Value, type ValueObject } from '../core/value'
import { readToon } from '../toon/read'
import { assertWellFormed, writeToon } from '../toon/write'
import { applyPatch, type Patched, type PatchOperation } from './json-patch'
import { asWholeLines, LineEditor } from './line-editor'
import { Reconciler } from './reconciler'
import { syntaxTreeOf } from './tree'

/** JSON.stringify escapes a surrogate only when it is unpaired. */
const ESCAPED_SURROGATE = /\\ud[89a-f]/

/**
 * Applies a JSON Patch to a valid TOON document, keeping its comments and the spelling of whatever
 * does not change. `before` is the text's value.
 */
export function patchText(text: string, before: Value, operations: PatchOperation[]): string {
  const patched = applyPatch(before, operations)
  const after = patched.value
  if (isSameValue(before, after)) {
    return text
  }
  // The whole value is checked, so that the error names the path in the document.
  if (ESCAPED_SURROGATE.test(JSON.stringify(operations))) {
    assertWellFormed(after)
  }
  return asWholeLines(text, (lines) => {
    const edited = editInPlace(lines, before, patched)
    // Odd but valid text, such as a cell with a lone quote, can change what an edit beside it
    // means.
    return edited !== undefined && readsAs(edited, after) ? edited : rewriteAll(lines, after)
  })
}

/** The syntax tree is local to this function, so its memory is free before the result is read. */
function editInPlace(text: string, before: Value, { value, origins }: Patched): string | undefined {
  const editor = new LineEditor(text)
  const root = syntaxTreeOf(text, before, untouchedContainers(origins))
  const fits = new Reconciler(editor, origins).editRoot(root, before, value)
  return fits ? applyEdits(text, sortEdits(editor.edits)) : undefined
}

/** The members of the changed containers. A member that changed is here only as its copy. */
function untouchedContainers(origins: Map<Value, Value>): Set<Value> {
  const untouched = new Set<Value>()
  for (const copy of origins.keys()) {
    for (const member of Object.values(copy as ValueObject)) {
      if (isContainer(member)) {
        untouched.add(member)
      }
    }
  }
  return untouched
}

function rewriteAll(text: string, value: Value): string {
  const editor = new LineEditor(text)
  const written = writeToon(value)
  editor.replaceLines({ start: 0, end: text.length - 1 }, written ? written.split('\n') : [], 0)
  return applyEdits(text, editor.edits)
}

function readsAs(text: string, value: Value): boolean {
  try {
    return isSameValue(readToon(text), value)
  } catch (error) {
    if (error instanceof Problem && error.code === 'invalid-toon') {
      return false
    }
    throw error
  }
}
