import { isContainer, type Value, type ValueObject } from '../core/value'
import type { Header, Key } from '../toon/header'
import type { Form } from '../toon/listener'
import { readToon } from '../toon/read'

/** Where a value stands in the text. For a scalar, `start` is its token's; else it is where its key or header begins. */
export interface Node {
  form: Form | 'scalar'
  start: number
  end: number
  key: Key | undefined
  header: Header | undefined
  /** In the order of the text. A row's are its cells. Undefined where they were not asked for. */
  children: Node[] | undefined
}

/** The positions in the text of `value`. To save memory, it does not look inside the containers in `skipped`. */
export function treeOf(text: string, value: Value, skipped: Set<Value>): Node {
  const top: Node[] = []
  const open: { node: Node; value: Value | undefined }[] = []
  let hidden = 0
  const siblings = (): Node[] | undefined =>
    hidden > 0 ? undefined : open.length > 0 ? open.at(-1)!.node.children : top
  readToon(text, {
    listener: {
      enter(form, start, key, header) {
        const into = siblings()
        if (!into) {
          return void hidden++
        }
        const parent = open.at(-1)?.value
        const own = isContainer(parent) ? (parent as ValueObject)[key?.name ?? into.length] : value
        const node = {
          form,
          start,
          end: start,
          key,
          header,
          children: skipped.has(own!) ? undefined : [],
        }
        into.push(node)
        open.push({ node, value: own })
      },
      scalar: (_value, start, end, key) =>
        siblings()?.push({
          form: 'scalar',
          start,
          end,
          key,
          header: undefined,
          children: undefined,
        }),
      leave(end) {
        if (hidden > 0) {
          hidden--
        } else {
          open.pop()!.node.end = end
        }
      },
    },
  })
  return top[0]!
}
