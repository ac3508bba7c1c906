import { quoted } from '../../core/text'
import type { LintRule } from '../rule'

export const duplicateKey: LintRule = {
  code: 'duplicate-key',
  summary: 'One object, or one field list, has a key twice. Keeping either would lose the other.',
  example: { broken: 'role: writer\nrole: reviewer', repaired: 'role[2]: writer,reviewer' },
  recover: (reader, addFinding) => ({
    fault(fault) {
      if (fault.kind !== 'duplicate-key') {
        return undefined
      }
      addFinding({
        at: fault.start,
        message: `The key ${quoted(fault.name)} is already used here. Rename one, or make them a list.`,
      })
      if (reader.frame?.form === 'keyed') {
        reader.markCountUnreliable()
      }
      return true
    },
  }),
}
