import fc from 'fast-check'
import { expect, test } from 'vitest'
import { writeYaml, writeYamlByLibrary } from '../../../src/engine/formats/yaml-write'
import { awkwardText, holds, key, primitive, valuesOf } from '../../support/values'

const word = fc.stringMatching(/^[a-fnoyEé\d][a-fnosé\d_.@/ +-]{0,5}$/)
const lines = fc
  .array(fc.constantFrom('a', '\n', ' ', '---', '#'), { maxLength: 8 })
  .map((parts) => parts.join(''))
const { value: values } = valuesOf(
  fc.oneof(key, word, word, lines),
  fc.oneof(primitive, awkwardText, word, lines),
)

test('YAML is written as the library writes it', () => {
  holds(
    fc.property(values, (value) => {
      expect(writeYaml(value)).toBe(writeYamlByLibrary(value))
    }),
  )
})
