import { isContainer, type Value, type ValueObject } from '../core/value'
import type { Header, Key } from '../toon/header'
import type { Form } from '../toon/listener'
import { readToon } from '../toon/read'

/**
 * Where a value stands in the text. For a scalar, `start` is its token's; else it is where its key
 * or header begins.
 */
export interface SyntaxNode {
  form: Form | 'scalar'
  start: number
  end: number
  key: Key | undefined
  header: Header | undefined
  /** In the order of the text. A row's are its cells. Undefined where they were not asked for. */
  children: SyntaxNode[] | undefined
}

/**
 * Finds where each part of `value` stands in its text. To save memory, the containers in `skipped`
 * get no children.
 */
export function syntaxTreeOf(
  text: string,
  value: Value,
  skipped: Set<Value | undefined>,
): SyntaxNode {
  const roots: SyntaxNode[] = []
  const open: { node: SyntaxNode; value: Value | undefined }[] = []
  // How many containers are open inside a skipped one.
  let skippedDepth = 0
  const currentSiblings = (): SyntaxNode[] | undefined => {
    const parent = open.at(-1)
    return parent ? parent.node.children : roots
  }
  readToon(text, {
    listener: {
      enter(form, start, key, header) {
        const siblings = currentSiblings()
        if (!siblings) {
          skippedDepth++
          return
        }
        const parent = open.at(-1)?.value
        const name = key?.name ?? siblings.length
        const entered = isContainer(parent) ? (parent as ValueObject)[name] : value
        const children = skipped.has(entered) ? undefined : []
        const node = { form, start, end: start, key, header, children }
        siblings.push(node)
        open.push({ node, value: entered })
      },
      scalar(_value, start, end, key) {
        const siblings = currentSiblings()
        siblings?.push({ form: 'scalar', start, end, key, header: undefined, children: undefined })
      },
      leave(end) {
        if (skippedDepth > 0) {
          skippedDepth--
          return
        }
        const closed = open.pop()
        if (closed) {
          closed.node.end = end
        }
      },
    },
  })
  return roots[0] as SyntaxNode
}

/** A child that the node's value shows to exist. A negative index counts from the end. */
export function childAt(node: SyntaxNode, index: number): SyntaxNode {
  const child = node.children?.at(index)
  if (!child) {
    throw new Error(`The syntax tree has no child at index ${index}.`)
  }
  return child
}
