import { parseDotted } from '../core/path'

/** One segment of the names in `fields`. Names that begin alike share their first segments. */
export interface FieldNode {
  key: string
  parent: FieldNode | undefined
  children: Map<string, FieldNode>
  /** Its place among its parent's children, in the order asked for. */
  rank: number
  /** A name ends here, so everything under it is wanted. */
  isWhole: boolean
}

/** The names as a tree, and for each name the node at which it ends. */
export function fieldTree(fields: string[]): { root: FieldNode; ends: FieldNode[] } {
  const root = newNode('', undefined)
  const ends = fields.map((field) => {
    const end = parseDotted(field).reduce(childOf, root)
    end.isWhole = true
    return end
  })
  return { root, ends }
}

function childOf(parent: FieldNode, key: string): FieldNode {
  const child = parent.children.get(key) ?? newNode(key, parent)
  parent.children.set(key, child)
  return child
}

function newNode(key: string, parent: FieldNode | undefined): FieldNode {
  return { key, parent, children: new Map(), rank: parent?.children.size ?? 0, isWhole: false }
}
