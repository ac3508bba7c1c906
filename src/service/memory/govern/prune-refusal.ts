import { isRefusal, Problem } from '../../../engine/core/problem'
import { quoted } from '../../../engine/core/text'
import type { Address } from '../storage/layout'

type Half = { lead: string; hint: string }

/** A refusal speaks of a write that the caller never saw, so it says which half of the prune that was. */
export async function explaining<Result>(
  half: Half,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!isRefusal(error)) {
      throw error
    }
    throw new Problem(error.code, `${half.lead} ${error.message}`, {
      ...error.facts,
      hint: half.hint,
    })
  }
}

export const CANNOT_CUT: Half = {
  lead: 'The journal would be refused without the entries that this prune moves.',
  hint: 'Keep more entries, or take them out of the lens.',
}
export const CANNOT_FINISH: Half = {
  lead: 'A prune has archived its entries, but the journal has changed since and would be refused without them.',
  hint: 'Take them out of the lens, and prune again to finish it.',
}
export const cannotArchive = ({ doc }: Address): Half => ({
  lead: `${quoted(doc, 300)} cannot take the entries.`,
  hint: 'Mend it; or copy it to another name and delete it, and the next prune begins a new one.',
})
