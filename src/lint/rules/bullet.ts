import { skipSpaces } from '../../toon/token'
import { assumed, type Rule } from '../rule'

export const bullet: Rule = {
  code: 'bullet',
  summary: 'A list item begins with a Markdown bullet other than a hyphen.',
  example: { broken: 'todo[1]:\n  * test', repaired: 'todo[1]:\n  - test', fix: 'assumed' },
  recover: (reader, tell) => ({
    member(header, members, from, to) {
      if (header.fields || !Array.isArray(members) || !isBullet(reader.text, from)) return undefined
      const fix = assumed('Assumes that the sign is a bullet and no part of the value.', {
        start: from,
        end: from + 1,
        text: '-',
      })
      tell({ at: from, message: `A list item begins with "- ", not "${reader.text[from]} ".`, fix })
      members.push(reader.item(skipSpaces(reader.text, from + 1, to), to, reader.taken.column))
      return true
    },
  }),
}

export function isBullet(text: string, at: number): boolean {
  return text.startsWith('* ', at) || text.startsWith('• ', at)
}
