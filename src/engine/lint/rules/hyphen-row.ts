import { trimmedEnd } from '../../toon/token'
import type { LintRule } from '../rule'

export const hyphenRow: LintRule = {
  code: 'hyphen-row',
  summary: 'A hyphen before a table row is read as part of its first cell.',
  example: { broken: 'pets[1]{id,name}:\n  - 1,Rex', repaired: 'pets[1]{id,name}:\n  1,Rex' },
  recover: (reader) => ({
    member(header, _members, _from, _to, isItem) {
      if (header.fields && isItem) {
        reader.markCountAssumed()
      }
      return undefined
    },
  }),
  watch: (text, addFinding) => ({
    initials: '-',
    scalar(value, { form, start }) {
      if (form !== 'row' || typeof value !== 'string' || !value.startsWith('- ')) {
        return
      }
      if (text[trimmedEnd(text, 0, start) - 1] === '\n') {
        addFinding({
          at: start,
          message:
            'Rows take no hyphen, so this one stays in the cell. Remove it, or quote the cell.',
        })
      }
    },
  }),
}
