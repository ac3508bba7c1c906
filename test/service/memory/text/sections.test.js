import { expect, test } from 'vitest'
import { sectionNamed, textSections } from '../../../../src/service/memory/text/sections'

const namesIn = (text) => textSections(text).map(({ name }) => name)

function load(text, name) {
  const { start, end } = sectionNamed(textSections(text), name)
  return text.slice(start, end)
}

test.each([
  ['no text', '', []],
  ['no heading', 'words\n#tag', ['']],
  ['text before a heading', 'words\n# A', ['(top)', 'A']],
  ['closing hashes', '# A ##\n## C#\n#', ['A', 'C#', '(untitled)']],
  ['a BOM and CRLF', '\uFEFF# A\r\n## B\r\n', ['A', 'B']],
  ['underlines', 'A\n===\n\nB\nb\n---\n\n---\n- item\nmore\n---', ['A', 'B b']],
  ['a fence', '# A\n```sh\n# no\n~~~\n# no\n```\n# B', ['A', 'B']],
  ['a fence in a longer fence', '# A\n````\n```\n# no\n```\n````\n# B', ['A', 'B']],
  ['a fence on a list item', '# A\n- ```\n  # no\n  ```\n# B', ['A', 'B']],
  ['a fence that never closes', '# A\n~~~\n# no', ['A']],
  ['inline code', '# A\n```x``` y\n# B', ['A', 'B']],
  ['indented code', '# A\n\n    # no', ['A']],
  ['a comment', '# A\n<!--\n# no\n-->\n# B', ['A', 'B']],
  ['front matter', '---\n# no\ntitle: x\n---\n# A', ['(top)', 'A']],
  ['repeats', '# A\n# A\n# A (2)\n# A', ['A', 'A (2)', 'A (2) (2)', 'A (3)']],
])('sections are named rightly with %s', (_case, text, names) => {
  expect(namesIn(text)).toEqual(names)
})

test('a section holds its subsections, and the bodies together are the whole text', () => {
  const text = 'intro\n# A\na\n### B\nb\n## C\nc\n# D\nd'
  expect(load(text, 'A')).toBe('# A\na\n### B\nb\n## C\nc\n')
  expect(load(text, 'B')).toBe('### B\nb\n')
  const bodies = textSections(text).map(({ start, bodyEnd }) => text.slice(start, bodyEnd))
  expect(bodies.join('')).toBe(text)
})

test('case is ignored only where that leaves no doubt', () => {
  expect(load('# Hosts\nx', 'hosts')).toBe('# Hosts\nx')
  expect(load('# Ab\n# AB', 'AB')).toBe('# AB')
  expect(() => load('# Ab\n# AB', 'ab')).toThrow('There is no heading "ab".')
})
