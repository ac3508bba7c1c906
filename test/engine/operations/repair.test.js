import { expect, test } from 'vitest'
import { repairDocument } from '../../../src/engine/operations/repair'

const cutShort = { text: 'a[3]: 1,2' }

test('text that still has an error is reported, but never given alone', () => {
  const repaired = repairDocument(cutShort, {})
  expect(repaired.report().valid).toBe(false)
  expect(() => repaired.validText()).toThrow(expect.objectContaining({ code: 'invalid-document' }))
})

test('recount accepts fewer items than were declared', () => {
  expect(repairDocument(cutShort, { recount: true }).validText()).toBe('a[2]: 1,2')
})
