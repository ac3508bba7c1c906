import { isRefusal, Problem } from '../../../engine/core/problem'
import { quoted } from '../../../engine/core/text'
import { type Address, MAX_DOC_LENGTH } from '../storage/layout'

type RefusalWording = { lead: string; hint: string }

/**
 * Runs one step of a prune. The caller never saw that write, so a refusal is reworded to name the
 * step.
 */
export async function explainRefusal<Result>(
  wording: RefusalWording,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!isRefusal(error)) {
      throw error
    }
    throw new Problem(error.code, `${wording.lead} ${error.message}`, {
      ...error.facts,
      hint: wording.hint,
    })
  }
}

/** Removing the entries was refused while planning, before anything was written. */
export const CANNOT_CUT: RefusalWording = {
  lead: 'The journal would be refused without the entries that this prune moves.',
  hint: 'Keep more entries, or take them out of the lens.',
}
/** Removing the entries was refused after they were archived. */
export const CANNOT_FINISH: RefusalWording = {
  lead: 'A prune has archived its entries, but the journal has changed since and would be refused without them.',
  hint: 'Take them out of the lens, and prune again to finish it.',
}
/** The archive refused the entries. */
export const cannotArchive = ({ doc }: Address): RefusalWording => ({
  lead: `${quoted(doc, MAX_DOC_LENGTH)} cannot take the entries.`,
  hint: 'Mend it; or copy it to another name and delete it, and the next prune begins a new one.',
})
