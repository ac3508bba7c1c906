import { describe, expect, test } from 'vitest'
import { repair } from '../../../src/engine/lint/repair'
import { RULES } from '../../../src/engine/lint/rules'
import { codesOf } from './outcomes'

describe.each(RULES)('$code', ({ code, example: { broken, repaired, fix } }) => {
  test('its example gives that one diagnostic, and the mended example none', () => {
    expect(codesOf(broken).filter((found, index, all) => all.indexOf(found) === index)).toEqual([
      code,
    ])
    expect(codesOf(repaired)).toEqual([])
  })

  test('repair mends its example at its level, and not below', () => {
    const levels = {
      safe: {},
      assumed: { level: 'assumed' },
      recount: { level: 'assumed', recount: true },
    }
    const first = Object.keys(levels).find((name) => repair(broken, levels[name]).text !== broken)
    expect(first).toBe(fix)
    if (fix) {
      expect(repair(broken, levels[fix]).text).toBe(repaired)
    }
  })
})
