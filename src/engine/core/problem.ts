import { describeSize, MAX_DEPTH, MAX_OUTPUT_BYTES, MAX_VALUES, MAX_YAML_BYTES } from './limits'

/** Every refusal: its status, and the hint it gives unless it has a better one. Feeds the type, OpenAPI and the docs. */
export const PROBLEMS = {
  'empty-body': [
    400,
    'Send the data as the request body, for example with curl --data-binary @file.',
  ],
  'unreadable-body': [400, 'Send the whole body, plain or as gzip.'],
  'bad-encoding': [
    400,
    'Save the file as UTF-8, or name its encoding, as in Content-Type: text/plain; charset=windows-1252.',
  ],
  'unknown-format': [400, 'Name the format with from= or Content-Type.'],
  'wrong-format': [400, 'Send it to /v1/encode, or name its format with from= or Content-Type.'],
  'invalid-json': [400, 'Correct the JSON at the line and column given.'],
  'invalid-toon': [400, 'POST it to /v1/validate to see every fault, or to /v1/repair.'],
  'invalid-csv': [400, 'Give the file one header row, and the same number of cells in each row.'],
  'invalid-yaml': [400, 'Correct the YAML at the line and column given.'],
  'invalid-toml': [400, 'Correct the TOML at the line and column given.'],
  'invalid-blocks': [400, 'Send the text whole and unchanged.'],
  'lines-stripped': [400, 'Send a file with curl --data-binary, not -d.'],
  'unknown-option': [400, 'See /openapi.json for the options of each route.'],
  'invalid-option': [400, 'See /openapi.json for the values of each option.'],
  'invalid-filter': [400, 'See docs/slicing.md for the operators.'],
  'unknown-field': [400, 'Ask with outline=true to see the fields.'],
  'no-rows': [400, 'Choose an array, or an object of objects, with path=.'],
  'ambiguous-path': [400, 'Pick the row by a column that is unique, or filter with where.'],
  'bad-path': [400, 'Leave ".." out of the path, however it is encoded.'],
  'invalid-name': [
    400,
    'Use letters, digits, ".", "_" and "-", and begin with a letter or digit. A document may have "/" between such parts.',
  ],
  'invalid-patch': [400, 'Send a JSON Patch, such as [{"op":"add","path":"/log/-","value":"x"}].'],
  unauthorized: [401, 'Send a key as X-Toon-Key or Authorization: Bearer.'],
  forbidden: [403, 'Use a key that has this right in API_KEYS.'],
  'foreign-host': [403, 'Call this server as localhost or 127.0.0.1.'],
  'no-such-route': [404, 'See /openapi.json for the routes.'],
  'no-such-path': [404, 'Ask with outline=true to see the paths.'],
  'no-such-upstream': [404, 'Name it in UPSTREAMS, or start with --upstream NAME=URL.'],
  'no-such-document': [404, 'List the documents with GET /v1/memory/{space}/docs.'],
  'no-such-revision': [404, 'List the revisions with GET /v1/memory/{space}/history/{doc}.'],
  'no-such-lens': [404, 'A document declares its lenses under _lenses.'],
  'method-not-allowed': [405, 'Use a method from the Allow header.'],
  'not-acceptable': [406, 'Accept application/toon or application/json, or set format=.'],
  'test-failed': [409, 'Nothing was changed. Read the document again.'],
  'stale-write': [412, 'Read it again, and send the new ETag.'],
  'too-large': [413, 'Split the data and send it in parts.'],
  'unsafe-repair': [
    422,
    'Nothing was changed. Mend the file by hand; /v1/validate lists its faults.',
  ],
  'invalid-document': [
    422,
    'Mend the faults in `diagnostics`, or add repair=safe or repair=assumed.',
  ],
  'budget-too-small': [422, 'Raise max_tokens, or narrow the answer with path= or fields=.'],
  'invalid-packing': [422, 'Send the packed text whole and unchanged.'],
  'patch-does-not-fit': [422, 'Nothing was changed. Check the path against the document.'],
  'unsound-lens': [422, 'Change the lens in the same write.'],
  'invalid-nature': [422, 'Use journal, registry, policy, knowledge or ledger.'],
  'duplicate-id': [422, 'Give the new row another id, or change the row that has it.'],
  'ledger-only-grows': [422, 'Append an entry that corrects the earlier one.'],
  'not-a-journal': [422, 'If it is a journal, declare that under _natures.'],
  'idempotency-conflict': [422, 'Use a new Idempotency-Key for each new write.'],
  'too-deep': [422, 'Flatten the data.'],
  'unpaired-surrogate': [
    422,
    'The text was probably cut inside an emoji. Mend it at its source, or ask for format=json.',
  ],
  'rate-limited': [429, 'Wait a minute, or send a key.'],
  internal: [
    500,
    'This is a fault in toon-edge. Please report it with the request that caused it.',
  ],
  'upstream-failed': [502, "Check the upstream's URL, and that it is up."],
  'upstream-timeout': [504, "Try again, or raise the upstream's timeout_ms."],
  busy: [503, 'Try again in a second.'],
  'storage-failed': [503, 'Try again. With the same Idempotency-Key, a write lands only once.'],
  'bad-setting': [503, 'Correct the setting and start or deploy again.'],
} as const satisfies Record<string, readonly [status: number, hint: string]>

export type ProblemCode = keyof typeof PROBLEMS

/** Members of the RFC 9457 body besides its code and detail. */
export interface ProblemFacts {
  hint?: string
  line?: number
  column?: number
  path?: string
  [member: string]: unknown
}

export class Problem extends Error {
  readonly status: number
  readonly hint: string

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly facts: ProblemFacts = {},
  ) {
    super(detail)
    this.status = PROBLEMS[code][0]
    this.hint = facts.hint ?? PROBLEMS[code][1]
  }

  toJSON(): Record<string, unknown> {
    const title = this.code.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase())
    const { code, status, message: detail, facts, hint } = this
    return { type: `urn:toon-edge:problem:${code}`, title, status, code, detail, ...facts, hint }
  }
}

/** The request's own fault, as against a failure after which nothing is known. */
export const isRefusal = (error: unknown): error is Problem =>
  error instanceof Problem && error.status < 500

export const tooDeep = (facts?: ProblemFacts): Problem =>
  new Problem('too-deep', `The data nests deeper than the limit of ${MAX_DEPTH} levels.`, facts)

export const tooManyValues = (): Problem =>
  new Problem(
    'too-large',
    `The data holds more than the limit of ${MAX_VALUES.toLocaleString('en')} values.`,
  )

export const outputTooLarge = (): Problem =>
  new Problem(
    'too-large',
    `The answer would be larger than the limit of ${describeSize(MAX_OUTPUT_BYTES)}.`,
  )

export const yamlTooLarge = (): Problem =>
  new Problem(
    'too-large',
    `The YAML is larger than the limit of ${describeSize(MAX_YAML_BYTES)}.`,
    {
      hint: 'Use JSON or TOON for data of this size.',
    },
  )
