import { assumed, type Rule } from '../rule'

export const slashComment: Rule = {
  code: 'slash-comment',
  summary: 'A comment begins with `//`.',
  example: { broken: '// the main store\nport: 1', repaired: '# the main store\nport: 1', fix: 'assumed' },
  recover: (reader, tell) => ({
    field(_object, from) {
      if (from !== reader.taken.from || !reader.text.startsWith('// ', from)) return undefined
      const fix = assumed('Assumes that the line is a comment.', { start: from, end: from + 2, text: '#' })
      tell({ at: from, message: 'A TOON comment begins with "#", not "//".', fix })
      return true
    },
  }),
}
