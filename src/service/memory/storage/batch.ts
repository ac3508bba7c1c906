import { MAX_BODY_BYTES } from '../../../engine/core/limits'
import { Problem } from '../../../engine/core/problem'
import type { Diagnostic } from '../../../engine/lint/lint'
import { assertConditions, type Checked, changedText, type Write } from '../change'
import { bytesOf, Content, decodeStored, revisionOf } from '../document'
import { noSuchDocument } from '../documents'
import { type Bucket, md5 } from './bucket'
import { versionOf } from './etag'
import { type Address, documentKey } from './names'
import { landedOutcome, loadReceipt, type Outcome, type Receipt } from './receipts'
import { type KnownState, loadState } from './state'

export interface Written extends Outcome {
  diagnostics: Diagnostic[]
}

export interface Revision {
  revision: number
  /** Undefined for a delete. */
  body: string | Uint8Array | undefined
  md5: string | undefined
  at: string
  /** Empty for a file that was copied into the bucket. */
  by: string
  tokens?: number
}

/** Writes applied in order to one document, in memory, ready to be committed together. */
export class Batch {
  readonly revisions: Revision[] = []
  readonly receipts = new Map<string, Receipt>()
  /** The last write's text, if it changed anything. */
  result: Checked | undefined
  private version: string | undefined
  private revision: number
  private content: Content | undefined
  private heldLength = 0

  private constructor(
    readonly address: Address,
    readonly known: KnownState,
    readonly head: R2Object | null,
    private readonly bytes: Uint8Array | undefined,
    private readonly earlier: Map<string, Receipt | undefined>,
  ) {
    this.revision = head ? revisionOf(head) : 0
    this.version = head ? versionOf(this.revision, head.etag) : undefined
  }

  static async open(bucket: Bucket, address: Address, writes: Write[]): Promise<Batch> {
    let head = null as R2ObjectBody | null
    let bytes: Uint8Array | undefined
    const known = await loadState(bucket, address, async () => {
      head = await bucket.get(documentKey(address))
      bytes = head ? await bytesOf(head) : undefined
      return head
    })
    const ids = writes.flatMap(({ idempotency }) => idempotency?.id ?? [])
    const receipts = await Promise.all(
      ids.map(async (id) => [id, await loadReceipt(bucket, address, id)] as const),
    )
    return new Batch(address, known, head, bytes, new Map(receipts))
  }

  /** Each revision is held whole until the commit. */
  get isFull(): boolean {
    return this.heldLength >= 2 * MAX_BODY_BYTES
  }

  /** Throws a Problem, having changed nothing, if the write is refused. */
  apply(write: Write): Written {
    const { idempotency } = write
    const own = idempotency && this.receipts.get(idempotency.id)
    const earlier = idempotency && this.earlier.get(idempotency.id)
    const landed = own
      ? landedOutcome(write, { ...own, outcomes: own.outcomes.slice(-1) }, () => true)
      : landedOutcome(write, earlier, this.known.isReal)
    if (landed) {
      return { ...landed, diagnostics: [] }
    }

    const written = this.change(write)
    if (idempotency) {
      const { diagnostics: _diagnostics, ...outcome } = written
      const tries = earlier?.request === idempotency.request ? earlier.outcomes : []
      this.receipts.set(idempotency.id, {
        request: idempotency.request,
        at: Date.now(),
        outcomes: [...tries, outcome],
      })
    }
    return written
  }

  private change(write: Write): Written {
    const { change, by } = write
    assertConditions(write, this.version)
    const created = this.version === undefined
    const hasHistory = this.known.state.reserved > 0
    if (
      created &&
      change.kind !== 'put' &&
      change.kind !== 'archive' &&
      !(change.kind === 'delete' && change.purge && hasHistory)
    ) {
      throw noSuchDocument(this.address.doc)
    }
    if (change.kind === 'delete') {
      // A purge of what is already deleted erases all revisions so far.
      if (created) {
        return {
          revision: this.known.state.reserved,
          version: undefined,
          created: false,
          tokens: 0,
          settled: true,
          diagnostics: [],
        }
      }
      this.add({ body: undefined, md5: undefined, by })
      return {
        revision: this.revision,
        version: undefined,
        created: false,
        tokens: 0,
        diagnostics: [],
      }
    }

    const checked = changedText(change, () => this.current())
    const etag = md5(checked.text)
    if (this.revision === 0 || this.version !== versionOf(this.revision, etag)) {
      this.add({ body: checked.text, md5: etag, by, tokens: checked.tokens })
      this.result = checked
      this.content = new Content(checked.text, etag)
      this.heldLength += checked.text.length
    }
    return {
      revision: this.revision,
      version: this.version,
      created,
      tokens: checked.tokens,
      diagnostics: checked.diagnostics,
    }
  }

  private current(): Content | undefined {
    if (!this.content && this.bytes && this.head) {
      this.content = new Content(decodeStored(this.bytes), this.head.etag)
    }
    return this.content
  }

  private add(revision: Omit<Revision, 'revision' | 'at'>): void {
    const etag = revision.md5
    const { head, bytes, known, revisions } = this
    const next = (): number =>
      Math.max(known.state.reserved, this.revision, revisions.at(-1)?.revision ?? 0) + 1
    // A file that was copied in is in no revision yet, and would be lost when it is replaced.
    const isUnrecorded =
      head &&
      revisions.length === 0 &&
      this.revision === 0 &&
      head.etag !== known.state.base &&
      head.etag !== etag
    if (isUnrecorded) {
      revisions.push({
        revision: next(),
        body: bytes,
        md5: bytes && md5(bytes),
        at: head.uploaded.toISOString(),
        by: '',
      })
    }
    this.revision = next()
    this.version = etag && versionOf(this.revision, etag)
    revisions.push({ ...revision, revision: this.revision, at: new Date().toISOString() })
  }
}

export function asProblem(error: unknown): Problem {
  return error instanceof Problem
    ? error
    : new Problem('internal', 'The write could not be finished.')
}
