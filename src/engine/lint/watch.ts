import type { Field, Key } from '../toon/header'
import type { Form, Listener } from '../toon/listener'
import { QUOTE } from '../toon/token'
import type { Watchers } from './rule'

const NOT_ASCII = 0x80

/** Feeds the watchers from a reader's listener, with the context that they need. */
export function listenerFor(text: string, watchers: Watchers[]): Listener {
  const onKey = byInitial(watchers, ({ key }) => key)
  const onScalar = byInitial(watchers, ({ scalar }) => scalar)
  const frames: { form: Form; name: string }[] = []
  let columns: string[] = []
  let cell = 0
  let isFirstKey = true

  const notifyKey = (key: Key | undefined): void => {
    if (!key) {
      return
    }
    for (const watch of onKey(text.charCodeAt(key.start))) {
      watch(key, frames.at(-1)?.form, isFirstKey)
    }
    isFirstKey = false
  }

  return {
    enter(form, _start, key, header) {
      notifyKey(key)
      if (header?.fields) {
        columns = leafNames(header.fields)
      }
      cell = 0
      frames.push({ form, name: key?.name ?? '' })
    },
    scalar(value, start, end, key) {
      notifyKey(key)
      const column = cell++
      const interested = onScalar(text.charCodeAt(start))
      if (interested.length === 0) {
        return
      }
      const frame = frames.at(-1)
      const name = frame?.form === 'row' ? columns[column] : (key ?? frame)?.name
      const site = { form: frame?.form, name: name ?? '', start, end }
      for (const watch of interested) {
        watch(value, site)
      }
    },
    leave() {
      frames.pop()
    },
  }
}

/** Finds the hooks that want a token, by its first character. None wants a quoted one. */
function byInitial<Hook>(
  watchers: Watchers[],
  hookOf: (watcher: Watchers) => Hook | undefined,
): (code: number) => Hook[] {
  const known: Hook[][] = new Array(NOT_ASCII + 1)
  known[QUOTE] = []
  const find = (code: number): Hook[] =>
    watchers
      .filter(({ initials }) => initials?.includes(String.fromCharCode(code)) ?? true)
      .flatMap((watcher) => hookOf(watcher) ?? [])
  return (code) => {
    // An empty cell at the end of the text has NaN for its code.
    const index = Math.min(code || 0, NOT_ASCII)
    known[index] ??= find(index)
    return known[index]
  }
}

function leafNames(fields: Field[]): string[] {
  return fields.flatMap(({ name, group }) => (group ? leafNames(group) : name))
}

/** Tells the watchers that the document has ended. */
export function endWatching(watchers: Watchers[]): void {
  for (const watcher of watchers) {
    watcher.end?.()
  }
}
