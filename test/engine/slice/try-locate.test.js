import { expect, test } from 'vitest'
import { parsePath } from '../../../src/engine/core/path'
import { locate } from '../../../src/engine/slice/locate'
import { tryLocate } from '../../../src/engine/slice/try-locate'

const document = {
  rows: [
    { id: 1, kind: 'a' },
    { id: '1.0', kind: 'a' },
    { id: 2.5, on: true },
  ],
  n: 1,
}

test.each(['rows.1.id', 'rows.id=1', '/rows/id=2.50/on', 'rows.on=true'])(
  '%s is found as locate finds it',
  (path) => {
    expect(tryLocate(document, parsePath(path))).toEqual(locate(document, parsePath(path)))
  },
)

test.each(['none', 'n.x', 'rows.3', 'rows.id=7', 'rows.kind=a', '/rows/id=1.0'])(
  '%s is not found',
  (path) => {
    expect(() => locate(document, parsePath(path))).toThrow()
    expect(tryLocate(document, parsePath(path))).toBeUndefined()
  },
)
