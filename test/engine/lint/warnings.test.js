import { expect, test } from 'vitest'
import { readChecked } from '../../../src/engine/formats/toon'

function notesOf(text, settings = {}) {
  const notes = []
  readChecked(text, settings, notes)
  return notes
}

test.each([
  ['pts[1]:\n  - {a: 1}', /line 2: .*key "\{a"/],
  ['# old Mac\rid: 1', /carriage return/],
  ['{"ids":[1,2],"ok":true}', /looks like JSON/],
  ['a: True\nb: True', /line 1: True/],
])('reading %j gives one note, with and without repair', (text, note) => {
  expect(notesOf(text)).toEqual([expect.stringMatching(note)])
  expect(notesOf(text, { repair: 'safe' })).toEqual(notesOf(text))
})

test('the warnings of a repaired text come before its fixes', () => {
  expect(notesOf('python:\n  - 3.10', { repair: 'safe' })).toEqual([
    expect.stringMatching(/line 2 of the repaired text: 3\.10/),
    'repaired yaml-list at line 1',
  ])
})

test('three kinds of warning are noted at most', () => {
  expect(notesOf("a: True\nb: [1, 2]\nc: 'x'\nd: 1  # one")).toHaveLength(3)
})

test('warnings are found at any indent width', () => {
  expect(notesOf('a:\n    b: False', { indentSize: 4 })).toHaveLength(1)
})

test('text that means what it says has no notes, trailing spaces or not', () => {
  expect(notesOf('a: "True" \nb[2]: 1,2')).toEqual([])
})

test('~ is no mistake in packed data, where it stands for an absent key', () => {
  const rows = '_rows[2]{id,owner}:\n  1,~\n  2,Ada'
  expect(notesOf(rows)).toEqual([expect.stringMatching(/~ is read as a string/)])
  expect(notesOf(`_packed: v1. _rows is a table\n${rows}`)).toEqual([])
})
