import { expect, test } from 'vitest'
import { paintFor } from '../../../src/cli/validate/reporters'

test.each([
  [true, {}, '\x1b[1;31mx\x1b[0m'],
  [true, { NO_COLOR: '1' }, 'x'],
  [false, {}, 'x'],
])('on a terminal: %s, with %j, an error is %j', (isTTY, env, painted) => {
  expect(paintFor({ isTTY }, env)('error', 'x')).toBe(painted)
})
