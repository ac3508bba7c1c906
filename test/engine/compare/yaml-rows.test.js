import fc from 'fast-check'
import { expect, test } from 'vitest'
import { YamlRows } from '../../../src/engine/compare/yaml-rows'
import { writeYaml } from '../../../src/engine/formats/yaml-write'
import { holds } from '../../support/values'

const awkward = fc.constantFrom('a\n- b', 'a\n\n', 'a\n\n  - b\n', '- a', '---', '', 'no')
const row = fc.oneof(
  awkward,
  fc.record({ text: awkward, list: fc.array(awkward) }),
  fc.jsonValue({ maxDepth: 2 }),
)

test.each([
  ['at the root', (rows) => rows],
  ['between other keys', (rows) => ({ before: [1], page: { rows, next: 'a\nb' }, after: [2] })],
])('YAML put together from rows %s is what the writer gives', (_name, around) => {
  const write = (rows) => writeYaml(around(rows))
  const agrees = fc.property(
    fc.array(row, { minLength: 1, maxLength: 5 }),
    row,
    fc.nat(),
    (rows, other, pick) => {
      const index = pick % rows.length
      const pieces = YamlRows.of(write(rows), rows.length, write)
      expect(pieces.first(index + 1)).toBe(write(rows.slice(0, index + 1)))
      expect(pieces.with(index, other)).toBe(write(rows.with(index, other)))
    },
  )
  holds(agrees, 100)
})
