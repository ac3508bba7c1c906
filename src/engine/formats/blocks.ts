import { MAX_OUTPUT_BYTES } from '../core/limits'
import { escapeSegment } from '../core/path'
import { outputTooLarge, Problem } from '../core/problem'
import { placeOf, withoutBom } from '../core/text'
import { isContainer, mapMembers, type Value } from '../core/value'
import { readToon } from '../toon/read'
import { assertWellFormed, writeToon } from '../toon/write'
import type { ReadSettings, WriteSettings } from './format'

const LONG_TEXT_LENGTH = 200
const MAX_LABEL_LENGTH = 80

export function isLongText(value: Value): value is string {
  return typeof value === 'string' && (value.length >= LONG_TEXT_LENGTH || value.includes('\n'))
}

/** TOON in which each long string is `<text 1>`, and below it that string as it is, between `<text 1 path>` and `</text>`. */
export function writeBlocks(value: Value, style: WriteSettings): string {
  assertWellFormed(value)
  const tag = unusedTag(value)
  const blocks: string[] = []
  let length = 0
  const lift = (member: Value, path: string): Value => {
    if (isLongText(member)) {
      length += member.length
      if (length > MAX_OUTPUT_BYTES) {
        throw outputTooLarge()
      }
      const label = path.toWellFormed().replace(/[\p{Cc}<>]/gu, '_')
      blocks.push(`\n\n<${tag} ${blocks.length + 1}${label && ` ${label}`}>\n${member}\n</${tag}>`)
      return `<${tag} ${blocks.length}>`
    }
    if (!isContainer(member)) {
      return member
    }
    let index = 0
    return mapMembers(member, (inner, key = String(index++)) => {
      const needsPath = isContainer(inner) || isLongText(inner)
      return needsPath
        ? lift(
            inner,
            `${path && `${path}.`}${escapeSegment(key.slice(0, MAX_LABEL_LENGTH))}`.slice(
              -MAX_LABEL_LENGTH,
            ),
          )
        : inner
    })
  }
  return writeToon(lift(value, ''), style) + blocks.join('')
}

export function readBlocks(source: string, settings: ReadSettings): Value {
  const text = withoutBom(source)
  const first = /\n(\r?)\n<(text\d*) 1[ >]/.exec(text)
  if (!first) {
    return readToon(source, settings)
  }
  const [, cr, tag] = first
  const broken = (at: number, detail: string): Problem =>
    new Problem('invalid-blocks', detail, placeOf(text, at))
  if (cr) {
    throw broken(
      first.index,
      'The line ends were changed to CRLF, and with them those inside the blocks.',
    )
  }

  const texts = new Map<string, string>()
  const close = `\n</${tag}>`
  const opening = new RegExp(`\\n\\n<${tag} (\\d+)(?: [^\\n]*)?>\\n`, 'y')
  for (let at = first.index; !/^\s*$/.test(text.slice(at, at + 10)); ) {
    opening.lastIndex = at
    if (opening.exec(text)?.[1] !== String(texts.size + 1)) {
      throw broken(at, `Expected block ${texts.size + 1} or the end of the text.`)
    }
    const end = text.indexOf(close, opening.lastIndex)
    if (end < 0) {
      throw broken(at + 2, `Block ${texts.size + 1} is never closed; the text may have been cut.`)
    }
    texts.set(`<${tag} ${texts.size + 1}>`, text.slice(opening.lastIndex, end))
    at = end + close.length
  }

  const placeholder = new RegExp(`^<${tag} \\d+>$`)
  const restore = (member: Value): Value => {
    if (isContainer(member)) {
      return mapMembers(member, restore)
    }
    if (typeof member !== 'string' || !placeholder.test(member)) {
      return member
    }
    const lifted = texts.get(member)
    if (lifted === undefined) {
      throw broken(
        first.index,
        `There is no block for ${member.slice(0, 40)}, or it is used twice.`,
      )
    }
    texts.delete(member)
    return lifted
  }
  const value = restore(readToon(text.slice(0, first.index), settings))
  if (texts.size > 0) {
    throw broken(first.index, `Nothing refers to the block ${texts.keys().next().value}.`)
  }
  return value
}

/** A tag that no string holds, so that nothing needs escaping. */
function unusedTag(value: Value): string {
  const used = new Set<string>()
  const note = (member: Value): void => {
    if (isContainer(member)) {
      Object.values(member).forEach(note)
    } else if (typeof member === 'string' && member.includes('<')) {
      for (const [, tag] of member.matchAll(/<\/?(text\d*)[ >]/g)) {
        used.add(tag!)
      }
    }
  }
  note(value)
  let number = 1
  while (used.has(number === 1 ? 'text' : `text${number}`)) {
    number++
  }
  return number === 1 ? 'text' : `text${number}`
}
