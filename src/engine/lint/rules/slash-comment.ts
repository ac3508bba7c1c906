import { assumed, type LintRule } from '../rule'

export const slashComment: LintRule = {
  code: 'slash-comment',
  summary: 'A comment begins with `//`.',
  example: {
    broken: '// the main store\nport: 1',
    repaired: '# the main store\nport: 1',
    fix: 'assumed',
  },
  recover(reader, addFinding) {
    function readComment(from: number): true | undefined {
      if (from !== reader.taken.from || !reader.text.startsWith('// ', from)) {
        return undefined
      }
      const fix = assumed('Assumes that the line is a comment.', {
        start: from,
        end: from + '//'.length,
        text: '#',
      })
      addFinding({ at: from, message: 'A TOON comment begins with "#", not "//".', fix })
      reader.markCountAssumed()
      return true
    }
    return {
      field: (_object, from) => readComment(from),
      member: (header, _members, from) => (header.fields ? undefined : readComment(from)),
    }
  },
}
