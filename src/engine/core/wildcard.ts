/** Matches whole text against a pattern in which `*` stands for anything. It never backtracks. */
export function wildcard(pattern: string): (text: string) => boolean {
  const [head = '', ...middle] = pattern.split(/\*+/)
  const tail = middle.pop()
  if (tail === undefined) {
    return (text) => text === head
  }
  return (text) => {
    if (!text.startsWith(head)) {
      return false
    }
    let at = head.length
    for (const part of middle) {
      at = text.indexOf(part, at)
      if (at < 0) {
        return false
      }
      at += part.length
    }
    return text.length - tail.length >= at && text.endsWith(tail)
  }
}
