import { MAX_BODY_BYTES, MAX_DEPTH, MAX_PATCHED_KEYS, MAX_VALUES } from '../core/limits'
import { type Path, parsePath } from '../core/path'
import { Problem, tooDeep } from '../core/problem'
import { quoted } from '../core/text'
import {
  isContainer,
  isObject,
  isSameValue,
  mapMembers,
  setOwn,
  type Value,
  type ValueObject,
} from '../core/value'
import { isIndex } from '../slice/cell'
import { locate } from '../slice/locate'

const MAX_OPERATIONS = 1000

type Container = Value[] | ValueObject

export interface PatchOperation {
  op: (typeof OPS)[number]
  path: string
  from?: string
  value?: Value
}

export interface Patched {
  value: Value
  /** Each container that was copied to be changed, with the one that it is a copy of. All else is shared. */
  origins: Map<Value, Value>
}

const OPS = ['add', 'remove', 'replace', 'move', 'copy', 'test'] as const

export function readOperations(patch: Value): PatchOperation[] {
  const malformed = (detail: string): Problem => new Problem('invalid-patch', detail)
  if (!Array.isArray(patch)) {
    throw malformed('A JSON Patch is an array of operations.')
  }
  if (patch.length > MAX_OPERATIONS) {
    throw new Problem('too-large', `A patch may have at most ${MAX_OPERATIONS} operations.`)
  }
  for (const [index, operation] of patch.entries()) {
    const op = isObject(operation) ? OPS.find((known) => known === operation.op) : undefined
    if (!op || !isObject(operation)) {
      throw malformed(`Operation ${index} needs an "op", one of ${OPS.join(', ')}.`)
    }
    for (const name of op === 'move' || op === 'copy' ? ['path', 'from'] : ['path']) {
      const pointer = operation[name]
      if (typeof pointer !== 'string' || !/^(\/|$)/.test(pointer)) {
        throw malformed(`Operation ${index} needs a "${name}" that begins with "/".`)
      }
    }
    if (['add', 'replace', 'test'].includes(op) && operation.value === undefined) {
      throw malformed(`Operation ${index} needs a "value".`)
    }
  }
  return patch as unknown as PatchOperation[]
}

/** RFC 6902, with `id=…` segments. The original is left as it is, so a failure changes nothing. */
export function applyPatch(original: Value, operations: PatchOperation[]): Patched {
  const origins = new Map<Value, Value>()
  const copied = { values: 0, length: 0 }
  let root = original

  const own = (container: Container): Container => {
    if (origins.has(container)) {
      return container
    }
    if (!Array.isArray(container) && Object.keys(container).length > MAX_PATCHED_KEYS) {
      throw new Problem(
        'too-large',
        `An object of more than ${MAX_PATCHED_KEYS.toLocaleString('en')} keys cannot be edited in place.`,
        { hint: 'Replace the document with PUT.' },
      )
    }
    const copy = Array.isArray(container) ? [...container] : { ...container }
    origins.set(copy, container)
    return copy
  }
  /** The container at a path that exists, ready to be changed. */
  const ownAt = (path: Path): Container => {
    let container = own(root as Container)
    root = container
    for (const key of path) {
      const child = own((container as ValueObject)[key] as Container)
      setOwn(container as ValueObject, key, child)
      container = child
    }
    return container
  }

  function put(segments: Path, value: Value, replaces: boolean): void {
    if (segments.length + depthOf(value) > MAX_DEPTH) {
      throw tooDeep()
    }
    if (segments.length === 0) {
      root = value
      return
    }
    const parent = locate(root, segments.slice(0, -1))
    const last = segments.at(-1)!
    const isEnd =
      Array.isArray(parent.value) &&
      (last === '-' || (isIndex(last) && Number(last) === parent.value.length))
    const isNew = !replaces && (isEnd || isObject(parent.value))
    const key = isNew ? last : locate(root, segments).path.at(-1)!
    const container = ownAt(parent.path)
    if (Array.isArray(container)) {
      container.splice(key === '-' ? container.length : Number(key), replaces ? 1 : 0, value)
    } else {
      setOwn(container, key, value)
    }
  }

  function take(segments: Path): Value {
    const { value, path } = locate(root, segments)
    const key = path.at(-1)
    if (key === undefined) {
      throw new Problem('patch-does-not-fit', 'The whole document cannot be removed.', {
        hint: 'Use DELETE.',
      })
    }
    const container = ownAt(path.slice(0, -1))
    if (Array.isArray(container)) {
      container.splice(Number(key), 1)
    } else {
      delete container[key]
    }
    return value
  }

  /** Each copy can double the document, so they are counted as they are made. */
  function clone(value: Value): Value {
    copied.length += typeof value === 'string' ? value.length : 0
    if (++copied.values > MAX_VALUES || copied.length > MAX_BODY_BYTES) {
      throw new Problem('too-large', 'The patch copies more than a document may hold.')
    }
    return isContainer(value)
      ? mapMembers(Array.isArray(value) ? [...value] : { ...value }, clone)
      : value
  }

  function apply({ op, path, from = '', value = null }: PatchOperation): void {
    const [target, source] = [parsePath(path), parsePath(from)]
    if (op === 'add' || op === 'replace') {
      put(target, value, op === 'replace')
    } else if (op === 'remove') {
      take(target)
    } else if (op === 'copy') {
      put(target, clone(locate(root, source).value), false)
    } else if (op === 'test') {
      if (!isSameValue(locate(root, target).value, value)) {
        throw new Problem('test-failed', `The value at ${quoted(path)} is not the one expected.`)
      }
    } else if (path.startsWith(`${from}/`)) {
      throw new Problem('patch-does-not-fit', 'A value cannot be moved into itself.')
    } else if (path === from) {
      locate(root, source)
    } else {
      put(target, take(source), false)
    }
  }

  for (const [index, operation] of operations.entries()) {
    try {
      apply(operation)
    } catch (error) {
      if (!(error instanceof Problem)) {
        throw error
      }
      const code =
        error.code === 'no-such-path' || error.code === 'ambiguous-path'
          ? 'patch-does-not-fit'
          : error.code
      throw new Problem(code, `Operation ${index}: ${error.message}`, {
        ...error.facts,
        path: operation.path,
      })
    }
  }
  return { value: root, origins }
}

function depthOf(value: Value): number {
  return isContainer(value)
    ? 1 +
        Object.values(value).reduce<number>(
          (deepest, member) => Math.max(deepest, depthOf(member)),
          0,
        )
    : 0
}
