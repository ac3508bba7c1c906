import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse as parseYaml } from 'yaml'
import { holds } from '../../../support/values'
import { mended } from '../outcomes'

test('a block scalar becomes what YAML reads', () => {
  const lines = fc.array(fc.constantFrom('a b', '', ' deep', '# no', '- x: "y"', 'c:\\new[2]'), {
    maxLength: 6,
  })
  holds(
    fc.property(fc.constantFrom('|', '|-', '|+', '>', '>-', '>+'), lines, (indicator, rest) => {
      const text = `s: ${indicator}\n${['first', ...rest].map((line) => (line ? `  ${line}\n` : '\n')).join('')}n: 1\n`
      expect(mended(text, 'safe')).toEqual(parseYaml(text))
    }),
  )
})
