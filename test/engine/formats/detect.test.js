import { expect, test } from 'vitest'
import { detectFormat } from '../../../src/engine/formats/detect'

test.each([
  '[2]{id,name}\n1,Ada\n2,Bob\n',
  '[2]{id,name}\n  1,Ada\n  2,Bob\n',
  '[N]{id,name}\n1,Ada\n2,Bob\n',
  '[]{id,name}\n1,Ada\n2,Bob\n',
  '[2|]{id|name}\n1|Ada\n2|Bob\n',
  '[2\t]{id\tname}\n1\tAda\n2\tBob\n',
  'users[2]{id,name}\n1,Ada\n2,Bob\n',
  'users[#2]{id,name}\n1,Ada\n2,Bob\n',
  'users[2:]{id,name}\n1,Ada\n2,Bob\n',
])('a header with no colon is TOON, with or without a key: %j', (text) => {
  expect(detectFormat(text)).toBe('toon')
})

test('a table whose cells hold brackets or braces is still CSV', () => {
  expect(detectFormat('id,note\n1,[2]{a}\n{x,y}\n2,b\n')).toBe('csv')
})
