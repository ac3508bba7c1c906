import { limits } from '../core/limits'
import { escapeSegment } from '../core/path'
import { outputTooLarge, Problem } from '../core/problem'
import { placeOf, withoutBom } from '../core/text'
import { isContainer, mapMembers, type Value } from '../core/value'
import { readToon } from '../toon/read'
import { assertWellFormed, writeToon } from '../toon/write'
import type { ReadSettings, WriteSettings } from './format'

const LONG_TEXT_LENGTH = 200
const MAX_LABEL_LENGTH = 80
/** This much white space after a block is taken as the end of the text. */
const END_LOOKAHEAD = 10

/** Whether a value is a string that the blocks format moves out of the TOON. */
export function isLongText(value: Value): value is string {
  return typeof value === 'string' && (value.length >= LONG_TEXT_LENGTH || value.includes('\n'))
}

/**
 * TOON in which each long string is `<text 1>`, and below it that string as it is, between `<text 1
 * path>` and `</text>`.
 */
export function writeBlocks(value: Value, style: WriteSettings): string {
  assertWellFormed(value)
  const tag = unusedTag(value)
  const blocks: string[] = []
  let length = 0
  const lift = (member: Value, path: string): Value => {
    if (isLongText(member)) {
      length += member.length
      if (length > limits.outputBytes) {
        throw outputTooLarge()
      }
      const label = path.toWellFormed().replace(/[\p{Cc}<>]/gu, '_')
      const name = `${tag} ${blocks.length + 1}`
      const opening = label ? `<${name} ${label}>` : `<${name}>`
      blocks.push(`\n\n${opening}\n${member}\n</${tag}>`)
      return `<${name}>`
    }
    if (!isContainer(member)) {
      return member
    }
    let index = 0
    return mapMembers(member, (inner, key = String(index++)) => {
      const needsPath = isContainer(inner) || isLongText(inner)
      return needsPath ? lift(inner, extendLabel(path, key)) : inner
    })
  }
  return writeToon(lift(value, ''), style) + blocks.join('')
}

/** Reads what `writeBlocks` writes, putting each block back in place of its placeholder. */
export function readBlocks(source: string, settings: ReadSettings): Value {
  const text = withoutBom(source)
  const first = /\n(\r?)\n<(text\d*) 1[ >]/.exec(text)
  if (!first) {
    return readToon(source, settings)
  }
  const [, carriageReturn, tag = ''] = first
  if (carriageReturn) {
    throw invalidBlocks(
      text,
      first.index,
      'The line ends were changed to CRLF, and with them those inside the blocks.',
    )
  }

  const texts = readBlockTexts(text, first.index, tag)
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
      throw invalidBlocks(
        text,
        first.index,
        `There is no block for ${member.slice(0, 40)}, or it is used twice.`,
      )
    }
    texts.delete(member)
    return lifted
  }
  const value = restore(readToon(text.slice(0, first.index), settings))
  if (texts.size > 0) {
    throw invalidBlocks(
      text,
      first.index,
      `Nothing refers to the block ${texts.keys().next().value}.`,
    )
  }
  return value
}

/** The text of each block from `start` on, by its placeholder. */
function readBlockTexts(text: string, start: number, tag: string): Map<string, string> {
  const texts = new Map<string, string>()
  const close = `\n</${tag}>`
  const opening = new RegExp(`\\n\\n<${tag} (\\d+)(?: [^\\n]*)?>\\n`, 'y')
  let at = start
  while (text.slice(at, at + END_LOOKAHEAD).trim() !== '') {
    opening.lastIndex = at
    if (opening.exec(text)?.[1] !== String(texts.size + 1)) {
      throw invalidBlocks(text, at, `Expected block ${texts.size + 1} or the end of the text.`)
    }
    const end = text.indexOf(close, opening.lastIndex)
    if (end < 0) {
      throw invalidBlocks(
        text,
        at + 2,
        `Block ${texts.size + 1} is never closed; the text may have been cut.`,
      )
    }
    texts.set(`<${tag} ${texts.size + 1}>`, text.slice(opening.lastIndex, end))
    at = end + close.length
  }

  return texts
}

function invalidBlocks(text: string, at: number, detail: string): Problem {
  return new Problem('invalid-blocks', detail, placeOf(text, at))
}

/** A label only guides the reader, so a long path keeps just its end. */
function extendLabel(path: string, key: string): string {
  const segment = escapeSegment(key.slice(0, MAX_LABEL_LENGTH))
  const extended = path ? `${path}.${segment}` : segment
  return extended.slice(-MAX_LABEL_LENGTH)
}

/** A tag that no string holds, so that nothing needs escaping. */
function unusedTag(value: Value): string {
  const used = new Set<string>()
  const collectTags = (member: Value): void => {
    if (isContainer(member)) {
      Object.values(member).forEach(collectTags)
    } else if (typeof member === 'string' && member.includes('<')) {
      for (const [, tag = ''] of member.matchAll(/<\/?(text\d*)[ >]/g)) {
        used.add(tag)
      }
    }
  }
  collectTags(value)
  let tag = 'text'
  for (let number = 2; used.has(tag); number++) {
    tag = `text${number}`
  }
  return tag
}
