import {
  getOwn,
  isContainer,
  isSameValue,
  memberCount,
  type Primitive,
  type Value,
  type ValueObject,
} from '../core/value'
import type { Header, Key } from '../toon/header'
import { INDENT_WIDTH } from '../toon/lines'
import { align } from './align'
import type { LineEditor } from './line-editor'
import { cellsOf, fieldLines, itemLines, spellKey, spellToken } from './spelling'
import { childAt, type SyntaxNode } from './tree'

/**
 * One row before a patch and after it. An added row has no `node`, and a removed one no `after`.
 */
interface RowChange {
  node?: SyntaxNode
  /** Only the rows of a keyed table have one. */
  key?: string
  before?: Value
  after?: Value
}

const HYPHEN = '- '

/**
 * Finds the smallest edits that turn one value's text into another's, and gives them to an editor.
 * An `edit…` method that returns false has made no edit: the node's form cannot hold the new value,
 * so the caller rewrites the whole node.
 */
export class Reconciler {
  /** `origins` maps each container that the patch changed to its original. */
  constructor(
    private readonly editor: LineEditor,
    private readonly origins: Map<Value, Value>,
  ) {}

  editRoot(root: SyntaxNode, before: Value, after: Value): boolean {
    // A root object's fields stand at column 0, while a root header's members are indented.
    const indent = root.header ? INDENT_WIDTH : 0
    return root.form !== 'scalar' && this.editNode(root, before, after, indent)
  }

  /** `indent` is the column at which the node's members stand. */
  private editNode(node: SyntaxNode, before: Value, after: Value, indent: number): boolean {
    // A container with an origin was changed by the patch, so it needs no deep comparison.
    if (before === after || (!this.origins.has(after) && isSameValue(before, after))) {
      return true
    }
    const { form, header, children } = node
    if (!isContainer(after)) {
      if (form === 'scalar') {
        this.editor.replaceText(node, spellToken(after))
      }
      return form === 'scalar'
    }
    if (!children || form === 'empty' || Array.isArray(after) !== Array.isArray(before)) {
      return false
    }
    if (!header) {
      return this.editFields(node, before as ValueObject, after as ValueObject, indent)
    }

    let fits = true
    if (form === 'inline') {
      fits = this.editInlineArray(node, header, before as Value[], after as Value[])
    } else if (form === 'list') {
      this.editListItems(node, header, before as Value[], after as Value[], indent)
    } else {
      fits = this.editRows(header, this.rowChanges(node, before, after), indent)
    }
    const count = memberCount(after)
    if (fits && count !== header.count) {
      this.editor.replaceText(header.countSpan, String(count))
    }
    return fits
  }

  private editFields(
    node: SyntaxNode,
    before: ValueObject,
    after: ValueObject,
    indent: number,
  ): boolean {
    const { editor } = this
    const children = node.children ?? []
    const { newNames, added } = this.matchFields(children, before, after)
    const firstKept = newNames.findIndex((name) => name !== undefined)
    // A list item's hyphen stands on its first field, so one field must remain to carry it.
    const isListItem = node.form === 'item'
    if (isListItem && firstKept < 0) {
      return false
    }

    for (const [index, child] of children.entries()) {
      const key = keyOf(child)
      const newName = newNames[index]
      if (newName === undefined) {
        editor.removeLines(child)
        continue
      }
      const value = after[newName] as Value
      const takesHyphen = isListItem && index === firstKept
      if (!this.editNode(child, before[key.name] as Value, value, indent + INDENT_WIDTH)) {
        const lead = takesHyphen ? HYPHEN.padStart(indent) : undefined
        editor.replaceLines(child, fieldLines(newName, value), indent, lead)
        continue
      }
      if (takesHyphen && index > 0) {
        editor.replaceText({ start: key.start - HYPHEN.length, end: key.start }, HYPHEN)
      }
      if (newName !== key.name) {
        editor.replaceText(key, spellKey(newName))
      }
    }

    if (added.length > 0) {
      const isEmptyDocument = indent === 0 && children.length === 0
      const lines = added.flatMap((name) => fieldLines(name, after[name] as Value))
      editor.insertBelow(isEmptyDocument ? editor.text.length - 1 : node.end, lines, indent)
    }
    return true
  }

  /** Each old field's name after the patch (undefined if it is removed), and the new fields. */
  private matchFields(
    fields: SyntaxNode[],
    before: ValueObject,
    after: ValueObject,
  ): { newNames: (string | undefined)[]; added: string[] } {
    const added = new Set(Object.keys(after).filter((name) => !Object.hasOwn(before, name)))
    // A value that moved from one key to another was renamed, so its text can stay.
    const addedByValue = new Map<Value | undefined, string>()
    for (const name of added) {
      const value = after[name] as Value
      addedByValue.set(this.origins.get(value) ?? value, name)
    }
    const newNames = fields.map((field) => {
      const { name } = keyOf(field)
      if (Object.hasOwn(after, name)) {
        return name
      }
      const renamed = addedByValue.get(before[name])
      return renamed !== undefined && added.delete(renamed) ? renamed : undefined
    })
    return { newNames, added: [...added] }
  }

  private editListItems(
    node: SyntaxNode,
    header: Header,
    before: Value[],
    after: Value[],
    indent: number,
  ): void {
    let previousEnd = header.end
    for (const { old, next } of align(before, after, this.origins)) {
      if (!old) {
        this.editor.insertBelow(previousEnd, itemLines(next as Value), indent)
        continue
      }
      const item = childAt(node, old.index)
      if (next === undefined) {
        this.editor.removeLines(item)
      } else if (!this.editNode(item, old.value, next, indent + INDENT_WIDTH)) {
        this.editor.replaceLines(item, itemLines(next), indent)
      }
      previousEnd = item.end
    }
  }

  /** A table's rows, or a keyed table's entries. The result can be iterated more than once. */
  private rowChanges(
    table: SyntaxNode,
    before: Value,
    after: Value[] | ValueObject,
  ): Iterable<RowChange> {
    if (!Array.isArray(after)) {
      return { [Symbol.iterator]: () => keyedRowChanges(table, before as ValueObject, after) }
    }
    const pairings = align(before as Value[], after, this.origins)
    return {
      *[Symbol.iterator]() {
        for (const { old, next } of pairings) {
          yield { node: old && childAt(table, old.index), before: old?.value, after: next }
        }
      },
    }
  }

  private editRows(header: Header, changes: Iterable<RowChange>, indent: number): boolean {
    const fields = header.fields ?? []
    for (const { before, after } of changes) {
      const isChanged = after !== undefined && after !== before
      // A row has no cells if it does not fit the table's columns.
      if (isChanged && !cellsOf(after, fields)) {
        return false
      }
    }
    let previousEnd = header.end
    for (const change of changes) {
      if (change.after !== change.before) {
        this.editRow(header, change, previousEnd, indent)
      }
      previousEnd = change.node?.end ?? previousEnd
    }
    return true
  }

  private editRow(header: Header, change: RowChange, previousEnd: number, indent: number): void {
    const { node, key, before, after } = change
    const { delimiter } = header
    if (node && after === undefined) {
      this.editor.removeLines(node)
      return
    }
    const fields = header.fields ?? []
    const cells = cellsOf(after, fields) ?? []
    if (node?.children) {
      const oldCells = cellsOf(before, fields) ?? []
      for (const [index, cell] of cells.entries()) {
        if (!isSameValue(cell, oldCells[index])) {
          this.editor.replaceText(childAt(node, index), spellToken(cell, delimiter))
        }
      }
      return
    }
    const label = key === undefined ? '' : `${spellKey(key)}: `
    const line = label + cells.map((cell) => spellToken(cell, delimiter)).join(delimiter)
    if (node) {
      this.editor.replaceLines(node, [line], indent)
    } else {
      this.editor.insertBelow(previousEnd, [line], indent)
    }
  }

  private editInlineArray(
    node: SyntaxNode,
    { delimiter }: Header,
    before: Value[],
    after: Value[],
  ): boolean {
    if (after.length === 0 || after.some(isContainer)) {
      return false
    }
    const { text } = this.editor
    const tokens: string[] = []
    for (const { old, next } of align(before, after, this.origins)) {
      if (next === undefined) {
        continue
      }
      // An unchanged element keeps its spelling, such as `1.50`.
      const kept = old && isSameValue(old.value, next) ? childAt(node, old.index) : undefined
      const spelling = kept && text.slice(kept.start, kept.end)
      tokens.push(spelling || spellToken(next as Primitive, delimiter))
    }
    const first = childAt(node, 0)
    const second = node.children?.[1]
    const separator = second ? text.slice(first.end, second.start) : delimiter
    const span = { start: first.start, end: childAt(node, -1).end }
    this.editor.replaceText(span, tokens.join(separator))
    return true
  }
}

function* keyedRowChanges(
  table: SyntaxNode,
  before: ValueObject,
  after: ValueObject,
): Generator<RowChange> {
  for (const node of table.children ?? []) {
    const key = keyOf(node).name
    yield { node, key, before: before[key], after: getOwn(after, key) }
  }
  for (const key of Object.keys(after)) {
    if (!Object.hasOwn(before, key)) {
      yield { key, after: after[key] }
    }
  }
}

function keyOf(field: SyntaxNode): Key {
  if (!field.key) {
    throw new Error('A field of an object has no key.')
  }
  return field.key
}
