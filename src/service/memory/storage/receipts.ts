import { Problem } from '../../../engine/core/problem'
import type { Write } from '../change'
import type { Bucket } from './bucket'
import { type Address, LASTING_RECEIPT, receiptKey } from './names'

const KEPT_MS = 24 * 60 * 60 * 1000

/** What a write came to. It holds none of the document's text, so a purge has nothing to erase here. */
export interface Outcome {
  revision: number
  /** Undefined after a delete. */
  version: string | undefined
  created: boolean
  tokens: number
  /** It needed no commit, so it counts whatever its revision. */
  settled?: true
}

/** Stored before its commit lands, so it counts only if the revision that it names turns out to be real. */
export interface Receipt {
  request: string
  at: number
  /** One for each try. */
  outcomes: Outcome[]
}

export async function loadReceipt(
  bucket: Bucket,
  address: Address,
  id: string,
): Promise<Receipt | undefined> {
  const receipt = await (await bucket.get(receiptKey(address, id)))?.json<Receipt>()
  return receipt && (id.startsWith(LASTING_RECEIPT) || Date.now() - receipt.at < KEPT_MS)
    ? receipt
    : undefined
}

/** The outcome of the same write, if it has already landed. */
export function landedOutcome(
  write: Write,
  receipt: Receipt | undefined,
  isReal: (revision: number) => boolean,
): Outcome | undefined {
  const outcome = receipt?.outcomes.find(({ revision, settled }) => settled || isReal(revision))
  if (outcome && receipt?.request !== write.idempotency?.request) {
    throw new Problem(
      'idempotency-conflict',
      'This Idempotency-Key was already used for another request.',
    )
  }
  return outcome
}
