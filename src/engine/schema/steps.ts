import { Problem } from '../core/problem'

const BASE_STEPS = 2_000_000
const STEPS_PER_CHARACTER = 10
/** A step is about the work of applying one subschema to one value, or of scanning this much. */
const CHARACTERS_PER_STEP = 16

/** The work that one check may do. It grows with the document, and with nothing in the schema. */
export class Steps {
  private readonly limit: number
  private taken = 0

  constructor(documentLength: number) {
    this.limit = BASE_STEPS + STEPS_PER_CHARACTER * documentLength
  }

  take(count: number): void {
    this.taken += count
    if (this.taken > this.limit) {
      throw new Problem(
        'schema-too-costly',
        `Checking this document takes more than the limit of ${this.limit.toLocaleString('en')} steps.`,
      )
    }
  }

  scan(text: string): void {
    this.take(text.length / CHARACTERS_PER_STEP)
  }
}
