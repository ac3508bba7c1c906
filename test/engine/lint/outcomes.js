import { decode } from '@toon-format/toon'
import { lint } from '../../../src/engine/lint/lint'
import { repair } from '../../../src/engine/lint/repair'

export const codesOf = (text) => lint(text).diagnostics.map(({ code }) => code)

/** The value of the repaired text, or 'refused' if it is still invalid. */
export const mended = (text, level) => {
  const { result, text: repaired } = repair(text, { level })
  return result.valid ? decode(repaired) : 'refused'
}
