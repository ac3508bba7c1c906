import { applyEdits, sortEdits } from '../core/edit'
import { Problem } from '../core/problem'
import {
  getOwn,
  isContainer,
  isSameValue,
  type Primitive,
  type Value,
  type ValueObject,
} from '../core/value'
import type { Header } from '../toon/header'
import { readToon } from '../toon/read'
import { assertWellFormed, writeToon } from '../toon/write'
import { align } from './align'
import { applyPatch, type PatchOperation } from './json-patch'
import { asWholeLines, LineEditor } from './line-editor'
import { cellsOf, fieldLines, itemLines, spellKey, spellToken } from './spelling'
import { type Node, treeOf } from './tree'

type RowPair = [
  node: Node | undefined,
  key: string | undefined,
  before: Value | undefined,
  after: Value | undefined,
]

/** Applies a patch to a valid document's text in place. `before` is the text's value. */
export function patchText(text: string, before: Value, operations: PatchOperation[]): string {
  const { value: after, origins } = applyPatch(before, operations)
  if (isSameValue(before, after)) {
    return text
  }
  // Checked whole, so that the error has the path in the document.
  if (/\\ud[89a-f]/.test(JSON.stringify(operations))) {
    assertWellFormed(after)
  }
  const untouched = new Set<Value>()
  for (const copy of origins.keys()) {
    for (const member of Object.values(copy!)) {
      if (isContainer(member)) {
        untouched.add(member)
      }
    }
  }

  const rewriteAll = (lines: string): string => {
    const editor = new LineEditor(lines)
    const written = writeToon(after)
    editor.replaceLines({ start: 0, end: lines.length - 1 }, written ? written.split('\n') : [], 0)
    return applyEdits(lines, editor.edits)
  }
  // A function of its own, so that the tree is let go before the result is read.
  const editInPlace = (lines: string): string | undefined => {
    const editor = new LineEditor(lines)
    const root = treeOf(lines, before, untouched)
    const fits =
      root.form !== 'scalar' && new Reconciler(editor, origins).inPlace(root, before, after, -2)
    return fits ? applyEdits(lines, sortEdits(editor.edits)) : undefined
  }
  return asWholeLines(text, (lines) => {
    const edited = editInPlace(lines)
    // Odd but valid text, such as a cell with a lone quote, can change what an edit beside it means.
    return edited !== undefined && readsAs(edited, after) ? edited : rewriteAll(lines)
  })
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

/** Finds the smallest edits that turn one value's text into another's. */
class Reconciler {
  constructor(
    private readonly editor: LineEditor,
    private readonly origins: Map<Value, Value>,
  ) {}

  /** False, with no edit made, if the node's form cannot hold the new value. `column` is where its key or hyphen stands. */
  inPlace(node: Node, before: Value, after: Value, column: number): boolean {
    if (before === after || (!this.origins.has(after) && isSameValue(before, after))) {
      return true
    }
    const { form, header, children } = node
    if (form === 'scalar') {
      if (!isContainer(after)) {
        this.editor.replaceText(node, spellToken(after))
      }
      return !isContainer(after)
    }
    if (
      !children ||
      form === 'empty' ||
      !isContainer(after) ||
      Array.isArray(after) !== Array.isArray(before)
    ) {
      return false
    }
    // The root object's fields stand at column 0, but a root header's members are indented under it.
    const indent = (header ? Math.max(column, 0) : column) + 2
    if (!header) {
      return this.fields(node, before as ValueObject, after as ValueObject, indent)
    }
    const done =
      form === 'inline'
        ? this.inline(node, header, before as Value[], after as Value[])
        : form === 'list'
          ? this.items(node, header, before as Value[], after as Value[], indent)
          : this.rows(node, header, before as ValueObject, after, indent)
    const count = Object.keys(after).length
    if (done && count !== header.count) {
      this.editor.replaceText(header.countSpan, String(count))
    }
    return done
  }

  private fields(node: Node, before: ValueObject, after: ValueObject, indent: number): boolean {
    const { editor } = this
    const children = node.children!
    const added = new Set(Object.keys(after).filter((name) => !Object.hasOwn(before, name)))
    // A value that left one key and came to another was renamed, and its text can stay.
    const arrivals = new Map(
      [...added].map((name) => [this.origins.get(after[name]!) ?? after[name], name]),
    )
    const names = children.map(({ key }) => {
      if (Object.hasOwn(after, key!.name)) {
        return key!.name
      }
      const next = arrivals.get(before[key!.name])
      return next !== undefined && added.delete(next) ? next : undefined
    })
    const firstKept = names.findIndex((name) => name !== undefined)
    const isItem = node.form === 'item'
    if (isItem && firstKept < 0) {
      return false
    }
    for (const [index, child] of children.entries()) {
      const { name, start } = child.key!
      const next = names[index]
      const takesHyphen = isItem && index === firstKept
      if (next === undefined) {
        editor.removeLines(child)
      } else if (!this.inPlace(child, before[name]!, after[next]!, indent)) {
        editor.replaceLines(
          child,
          fieldLines(next, after[next]!),
          indent,
          takesHyphen ? `${' '.repeat(indent - 2)}- ` : undefined,
        )
      } else {
        if (takesHyphen && index > 0) {
          editor.replaceText({ start: start - 2, end: start }, '- ')
        }
        if (next !== name) {
          editor.replaceText(child.key!, spellKey(next))
        }
      }
    }
    const last = indent === 0 && children.length === 0 ? editor.text.length - 1 : node.end
    if (added.size > 0) {
      editor.insertBelow(
        last,
        [...added].flatMap((name) => fieldLines(name, after[name]!)),
        indent,
      )
    }
    return true
  }

  private items(
    node: Node,
    header: Header,
    before: Value[],
    after: Value[],
    indent: number,
  ): boolean {
    let above = header.end
    for (const [old, next] of align(before, after, this.origins)) {
      const child = old === undefined ? undefined : node.children![old]!
      if (!child) {
        this.editor.insertBelow(above, itemLines(after[next!]!), indent)
      } else if (next === undefined) {
        this.editor.removeLines(child)
      } else if (!this.inPlace(child, before[old!]!, after[next]!, indent)) {
        this.editor.replaceLines(child, itemLines(after[next]!), indent)
      }
      above = child?.end ?? above
    }
    return true
  }

  /** A table's rows, or a keyed table's entries. */
  private rows(
    node: Node,
    header: Header,
    before: ValueObject,
    after: Value[] | ValueObject,
    indent: number,
  ): boolean {
    const children = node.children!
    const pairings = Array.isArray(after)
      ? align(before as unknown as Value[], after, this.origins)
      : []
    function* pairs(): Generator<RowPair> {
      if (Array.isArray(after)) {
        for (const [old = -1, next = -1] of pairings) {
          yield [children[old], undefined, before[old], after[next]]
        }
        return
      }
      for (const child of children) {
        yield [child, child.key!.name, before[child.key!.name], getOwn(after, child.key!.name)]
      }
      for (const name of Object.keys(after)) {
        if (!Object.hasOwn(before, name)) {
          yield [undefined, name, undefined, after[name]]
        }
      }
    }
    for (const [, , old, row] of pairs()) {
      if (row !== undefined && row !== old && !cellsOf(row, header.fields!)) {
        return false
      }
    }

    let above = header.end
    for (const [child, name, old, row] of pairs()) {
      if (row === undefined) {
        this.editor.removeLines(child!)
      } else if (row !== old) {
        const cells = cellsOf(row, header.fields!)!
        const line = (): string[] => [
          (name === undefined ? '' : `${spellKey(name)}: `) +
            cells.map((cell) => spellToken(cell, header.delimiter)).join(header.delimiter),
        ]
        if (!child) {
          this.editor.insertBelow(above, line(), indent)
        } else if (child.children) {
          this.cells(child.children, header, cellsOf(old, header.fields!)!, cells)
        } else {
          this.editor.replaceLines(child, line(), indent)
        }
      }
      above = child?.end ?? above
    }
    return true
  }

  private cells(
    nodes: Node[],
    { delimiter }: Header,
    before: Primitive[],
    after: Primitive[],
  ): void {
    for (const [index, cell] of after.entries()) {
      if (!isSameValue(cell, before[index])) {
        this.editor.replaceText(nodes[index]!, spellToken(cell, delimiter))
      }
    }
  }

  private inline(node: Node, header: Header, before: Value[], after: Value[]): boolean {
    if (after.length === 0 || after.some(isContainer)) {
      return false
    }
    const { text } = this.editor
    const cells = node.children!
    const tokens = [...align(before, after, this.origins)].flatMap(([old, next]) => {
      if (next === undefined) {
        return []
      }
      const cell =
        old !== undefined && isSameValue(before[old], after[next]) ? cells[old]! : undefined
      return (
        (cell && text.slice(cell.start, cell.end)) ||
        spellToken(after[next] as Primitive, header.delimiter)
      )
    })
    const separator =
      cells.length > 1 ? text.slice(cells[0]!.end, cells[1]!.start) : header.delimiter
    this.editor.replaceText(
      { start: cells[0]!.start, end: cells.at(-1)!.end },
      tokens.join(separator),
    )
    return true
  }
}
