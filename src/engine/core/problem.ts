import { describeSize, limits, MAX_DEPTH } from './limits'

/**
 * Every problem code, with its HTTP status and its default hint.
 * docs/errors.md is generated from this table.
 */
export const PROBLEMS = {
  'empty-body': {
    status: 400,
    hint: 'Send the data as the request body, for example with curl --data-binary @file.',
  },
  'unreadable-body': { status: 400, hint: 'Send the whole body, plain, as gzip or as zstd.' },
  'bad-encoding': {
    status: 400,
    hint: 'Save the file as UTF-8, or name its encoding, as in charset=windows-1252.',
  },
  'unknown-format': { status: 400, hint: 'Name the format with from= or Content-Type.' },
  'wrong-format': {
    status: 400,
    hint: 'Send it to /v1/encode, or name its format with from= or Content-Type.',
  },
  'invalid-json': { status: 400, hint: 'Correct the JSON at the line and column given.' },
  'invalid-toon': {
    status: 400,
    hint: 'POST it to /v1/validate to see every fault, or to /v1/repair.',
  },
  'invalid-csv': {
    status: 400,
    hint: 'Give the file one header row, and the same number of cells in each row.',
  },
  'invalid-yaml': { status: 400, hint: 'Correct the YAML at the line and column given.' },
  'invalid-toml': { status: 400, hint: 'Correct the TOML at the line and column given.' },
  'invalid-blocks': { status: 400, hint: 'Send the text whole and unchanged.' },
  'invalid-schema': {
    status: 400,
    hint: 'Give a JSON Schema of draft 7 or 2020-12 that holds all that it refers to.',
  },
  'lines-stripped': { status: 400, hint: 'Send a file with curl --data-binary, not -d.' },
  'unknown-option': { status: 400, hint: 'See /openapi.json for the options of each route.' },
  'invalid-option': { status: 400, hint: 'See /openapi.json for the values of each option.' },
  'invalid-filter': { status: 400, hint: 'See docs/slicing.md for the operators.' },
  'invalid-jq': { status: 400, hint: 'Correct the program. See docs/jq.md for examples.' },
  'unknown-field': { status: 400, hint: 'Ask with outline=true to see the fields.' },
  'no-rows': { status: 400, hint: 'Choose an array, or an object of objects, with path=.' },
  'ambiguous-path': {
    status: 400,
    hint: 'Pick the row by a column that is unique, or filter with where.',
  },
  'bad-path': { status: 400, hint: 'Leave ".." out of the path, however it is encoded.' },
  'invalid-name': {
    status: 400,
    hint: 'Use letters, digits, ".", "_" and "-", and begin with a letter or digit. A document may have "/" between such parts.',
  },
  'invalid-patch': {
    status: 400,
    hint: 'Send a JSON Patch, such as [{"op":"add","path":"/log/-","value":"x"}].',
  },
  unauthorized: { status: 401, hint: 'Send a key as X-Toon-Key or Authorization: Bearer.' },
  forbidden: { status: 403, hint: 'Use a key that has this right in API_KEYS.' },
  'foreign-host': { status: 403, hint: 'Call this server as localhost or 127.0.0.1.' },
  'no-such-route': { status: 404, hint: 'See /openapi.json for the routes.' },
  'no-such-path': { status: 404, hint: 'Ask with outline=true to see the paths.' },
  'no-such-upstream': {
    status: 404,
    hint: 'Name it in UPSTREAMS, or start with --upstream NAME=URL.',
  },
  'no-such-document': { status: 404, hint: 'List the documents with GET /v1/memory/{space}/docs.' },
  'no-such-revision': {
    status: 404,
    hint: 'List the revisions with GET /v1/memory/{space}/history/{doc}.',
  },
  'no-such-lens': { status: 404, hint: 'A document declares its lenses under _lenses.' },
  'no-such-result': { status: 404, hint: 'Call the tool again, to get a new handle.' },
  'method-not-allowed': { status: 405, hint: 'Use a method from the Allow header.' },
  'not-acceptable': {
    status: 406,
    hint: 'Accept application/toon or application/json, or set format=.',
  },
  'upload-stalled': { status: 408, hint: 'Send the request again.' },
  'test-failed': { status: 409, hint: 'Nothing was changed. Read the document again.' },
  'stale-write': { status: 412, hint: 'Read it again, and send the new ETag.' },
  'too-large': { status: 413, hint: 'Split the data and send it in parts.' },
  'unsafe-repair': {
    status: 422,
    hint: 'Nothing was changed. Mend the file by hand; /v1/validate lists its faults.',
  },
  'invalid-document': {
    status: 422,
    hint: 'Mend the faults in `diagnostics`, or add repair=safe or repair=assumed.',
  },
  'schema-too-costly': {
    status: 422,
    hint: "Simplify the schema's patterns and nested alternatives, or check less data at a time.",
  },
  'budget-too-small': {
    status: 422,
    hint: 'Raise max_tokens=, or narrow the answer with path= or fields=.',
  },
  'jq-failed': { status: 422, hint: 'Ask with outline=true, and no program, to see the data.' },
  'jq-limit': {
    status: 422,
    hint: 'Look for a recursion or a range without end, or work on less data.',
  },
  'invalid-packing': { status: 422, hint: 'Send the packed text whole and unchanged.' },
  'patch-does-not-fit': {
    status: 422,
    hint: 'Nothing was changed. Check the path against the document.',
  },
  'unsound-lens': { status: 422, hint: 'Change the lens in the same write.' },
  'invalid-nature': { status: 422, hint: 'Use journal, registry, policy, knowledge or ledger.' },
  'duplicate-id': {
    status: 422,
    hint: 'Give the new row another id, or change the row that has it.',
  },
  'ledger-only-grows': { status: 422, hint: 'Append an entry that corrects the earlier one.' },
  'not-a-journal': { status: 422, hint: 'If it is a journal, declare that under _natures.' },
  'idempotency-conflict': { status: 422, hint: 'Use a new Idempotency-Key for each new write.' },
  'too-deep': { status: 422, hint: 'Flatten the data.' },
  'unpaired-surrogate': {
    status: 422,
    hint: 'The text was probably cut inside an emoji. Mend it at its source, or ask for format=json.',
  },
  'use-http': { status: 426, hint: 'Send the request over HTTP.' },
  'rate-limited': { status: 429, hint: 'Wait a minute, or send a key.' },
  internal: {
    status: 500,
    hint: 'This is a fault in toon-edge. Please report it with the request that caused it.',
  },
  'upstream-failed': { status: 502, hint: "Check the upstream's URL, and that it is up." },
  'upstream-timeout': { status: 504, hint: "Try again, or raise the upstream's timeout_ms." },
  busy: { status: 503, hint: 'Try again in a second.' },
  'storage-failed': {
    status: 503,
    hint: 'Try again. With the same Idempotency-Key, a write lands only once.',
  },
  'bad-setting': { status: 503, hint: 'Correct the setting and start or deploy again.' },
} as const satisfies Record<string, { status: number; hint: string }>

export type ProblemCode = keyof typeof PROBLEMS

/** Members of the RFC 9457 body besides its code and detail. */
export interface ProblemFacts {
  hint?: string
  line?: number
  column?: number
  path?: string
  [member: string]: unknown
}

/**
 * An error that is meant for the caller: a stable code, the cause, and what to try.
 *
 * @example
 * if (error instanceof Problem) console.error(error.code, error.facts.line, error.hint)
 */
export class Problem extends Error {
  readonly status: number
  readonly hint: string

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly facts: ProblemFacts = {},
  ) {
    super(detail)
    this.status = PROBLEMS[code].status
    this.hint = facts.hint ?? PROBLEMS[code].hint
  }

  toJSON(): Record<string, unknown> {
    const title = this.code.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase())
    const { code, status, message: detail, facts, hint } = this
    return { type: `urn:toon-edge:problem:${code}`, title, status, code, detail, ...facts, hint }
  }
}

/** Whether the request itself was at fault. After any other error, its outcome is unknown. */
export const isRefusal = (error: unknown): error is Problem =>
  error instanceof Problem && error.status < 500

// Refusals for the limits that several readers and writers check.

export const tooDeep = (facts?: ProblemFacts): Problem =>
  new Problem('too-deep', `The data nests deeper than the limit of ${MAX_DEPTH} levels.`, facts)

export const tooManyValues = (): Problem =>
  new Problem(
    'too-large',
    `The data holds more than the limit of ${limits.values.toLocaleString('en')} values.`,
  )

export const outputTooLarge = (): Problem =>
  new Problem(
    'too-large',
    `The answer would be larger than the limit of ${describeSize(limits.outputBytes)}.`,
  )

export const yamlTooLarge = (): Problem =>
  new Problem(
    'too-large',
    `The YAML is larger than the limit of ${describeSize(limits.yamlBytes)}.`,
    {
      hint: 'Use JSON or TOON for data of this size.',
    },
  )
