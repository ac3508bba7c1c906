import { nextLineAt, remove } from '../../core/edit'
import { type LintRule, safe } from '../rule'

export const documentMarker: LintRule = {
  code: 'document-marker',
  summary: 'The file begins with the `---` of YAML.',
  example: { broken: '---\nid: 1', repaired: 'id: 1', fix: 'safe' },
  recover: (reader, addFinding) => ({
    document() {
      const { start, from, to } = reader.lines
      if (reader.text.slice(from, to) !== '---') {
        return undefined
      }
      const fix = safe('Removes the line.', remove(start, nextLineAt(reader.text, to)))
      addFinding({
        at: from,
        message: '"---" begins a YAML document; TOON has no such marker.',
        fix,
      })
      reader.pass()
      return undefined
    },
  }),
}
