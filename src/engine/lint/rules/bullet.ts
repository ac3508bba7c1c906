import { skipSpaces } from '../../toon/token'
import { assumed, type LintRule } from '../rule'

const MARKER = /^(?:(?:[*•+–]|\d{1,3}[.)]) |-(?=\p{L}))/u

export const bullet: LintRule = {
  code: 'bullet',
  summary: 'A list item begins with another bullet, a number, or a hyphen with no space after it.',
  example: { broken: 'todo[1]:\n  * test', repaired: 'todo[1]:\n  - test', fix: 'assumed' },
  recover: (reader, addFinding) => ({
    member(header, members, from, to) {
      if (header.fields || !Array.isArray(members)) {
        return undefined
      }
      const [marker] = MARKER.exec(reader.text.slice(from, to)) ?? []
      if (!marker) {
        return undefined
      }
      const end = from + marker.length
      const fix = assumed('Assumes that the sign is a bullet and no part of the value.', {
        start: from,
        end,
        text: '- ',
      })
      addFinding({ at: from, message: `A list item begins with "- ", not "${marker}".`, fix })
      reader.markCountAssumed()
      members.push(reader.item(skipSpaces(reader.text, end, to), to, reader.taken.column))
      return true
    },
  }),
}

export function isBullet(text: string, at: number): boolean {
  return text.startsWith('* ', at) || text.startsWith('• ', at)
}
