import { didYouMean } from '../../../engine/core/nearest'
import { Problem } from '../../../engine/core/problem'
import { quoted } from '../../../engine/core/text'
import { type Heading, headingsIn } from './headings'

/** A heading and what stands under it. Its places are offsets into the document's text. */
export interface TextSection {
  /** What follows `#` in a reference. Empty for the only section of a text without headings. */
  name: string
  /** From 1 to 6; 0 for text that has no heading above it. */
  level: number
  /** The number of its first line, from 1. */
  line: number
  start: number
  /** Just after the heading. */
  bodyStart: number
  /** At the next heading of any level. From `start` to here, sections do not overlap. */
  bodyEnd: number
  /** At the next heading of the same level or a higher one. A reference loads up to here. */
  end: number
}

const TOP = '(top)'
const UNTITLED = '(untitled)'
const MAX_NAME_LENGTH = 200
/** Later headings are part of the last section. */
const MAX_HEADINGS = 10_000

/**
 * A text's sections, in order. Each has a name of its own: the second "Notes" is `Notes (2)`, and
 * the text before the first heading is `(top)`.
 */
export function textSections(text: string): TextSection[] {
  const headings = headingsIn(text, MAX_HEADINGS)
  const firstStart = headings[0]?.start ?? text.length
  const sections: TextSection[] = []
  if (text.slice(0, firstStart).trim() !== '') {
    const name = headings.length > 0 ? TOP : ''
    const place = { start: 0, bodyStart: 0, bodyEnd: firstStart, end: firstStart }
    sections.push({ name, level: 0, line: 1, ...place })
  }

  const nameOf = uniqueNames()
  const open: TextSection[] = []
  for (const [index, heading] of headings.entries()) {
    const { level, line, start } = heading
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.end = start
      open.pop()
    }
    const bodyEnd = headings[index + 1]?.start ?? text.length
    const place = { start, bodyStart: heading.end, bodyEnd, end: text.length }
    const section = { name: nameOf(heading), level, line, ...place }
    sections.push(section)
    open.push(section)
  }
  return sections
}

/** The section of this name; failing that, the only one that differs from it just in case. */
export function sectionNamed(sections: TextSection[], name: string): TextSection {
  const lowerCase = name.toLowerCase()
  const alike = sections.filter((section) => section.name.toLowerCase() === lowerCase)
  const found = alike.length === 1 ? alike[0] : alike.find((section) => section.name === name)
  if (found) {
    return found
  }
  const names = sections.map((section) => section.name).filter(Boolean)
  throw new Problem('no-such-path', `There is no heading ${quoted(name)}.`, {
    path: name,
    hint: names.length > 0 ? didYouMean(name, names) : 'This text has no headings. Load all of it.',
  })
}

/** A name depends only on the headings before it, so appending to a text renames nothing. */
function uniqueNames(): (heading: Heading) => string {
  const taken = new Set([TOP])
  const counts = new Map<string, number>()
  return ({ title }) => {
    const base = title.slice(0, MAX_NAME_LENGTH).toWellFormed().trim() || UNTITLED
    let count = counts.get(base) ?? 1
    let name = base
    while (taken.has(name)) {
      count++
      name = `${base} (${count})`
    }
    counts.set(base, count)
    taken.add(name)
    return name
  }
}
