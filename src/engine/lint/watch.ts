import type { Field, Key } from '../toon/header'
import type { Form, Listener } from '../toon/listener'
import type { Watchers } from './rule'

/** Feeds the watchers from a reader's listener, with the context that they need. */
export function listenerFor(text: string, watchers: Watchers[]): Listener {
  const onKey = watchers.flatMap(({ key }) => key ?? [])
  const onScalar = watchers.flatMap(({ scalar }) => scalar ?? [])
  const frames: { form: Form; name: string }[] = []
  let columns: string[] = []
  let cell = 0
  let isFirstKey = true

  const notifyKey = (key: Key | undefined): void => {
    if (!key) {
      return
    }
    if (text[key.start] !== '"') {
      for (const watch of onKey) {
        watch(key, frames.at(-1)?.form, isFirstKey)
      }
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
      const frame = frames.at(-1)
      const name = frame?.form === 'row' ? columns[cell++] : (key ?? frame)?.name
      if (text[start] === '"') {
        return
      }
      const site = { form: frame?.form, name: name ?? '', start, end }
      for (const watch of onScalar) {
        watch(value, site)
      }
    },
    leave() {
      frames.pop()
    },
  }
}

function leafNames(fields: Field[]): string[] {
  return fields.flatMap(({ name, group }) => (group ? leafNames(group) : name))
}
